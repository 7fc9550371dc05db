package atomicfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/luagen/luagen/internal/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info.Mode()
}

func TestNewFileHasTheUsualMode(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("usual", nil, 0o666))
	must(t, atomicfile.Write("new", []byte("text")))
	if got, want := modeOf(t, "new"), modeOf(t, "usual"); got != want {
		t.Errorf("mode = %v, want %v", got, want)
	}
}

func TestKeepsModeAndLink(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("target", []byte("old"), 0o700))
	must(t, os.Symlink("target", "link"))
	want := modeOf(t, "target")

	must(t, atomicfile.Write("link", []byte("new")))

	if data, _ := os.ReadFile("target"); string(data) != "new" {
		t.Errorf("target holds %q, want new", data)
	}
	if got := modeOf(t, "target"); got != want {
		t.Errorf("mode = %v, want %v", got, want)
	}
	if modeOf(t, "link")&fs.ModeSymlink == 0 {
		t.Error("the link was replaced")
	}
}

func TestFailureLeavesNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll(filepath.Join("folder", "inner"), 0o777))
	err := atomicfile.Write("folder", []byte("text"))
	if err == nil || !strings.HasPrefix(err.Error(), "write folder: ") || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("err = %v, want one that names only the file", err)
	}
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("left %v", entries)
	}
	if err := atomicfile.Write(filepath.Join("missing", "file"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("err = %v, want ErrNotExist", err)
	}
}
