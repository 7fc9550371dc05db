package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A run that is killed while it rewrites many files leaves each as it was or
// as it should be, and the next run finishes the job.
func TestKilledRunLeavesWholeFiles(t *testing.T) {
	const scripts = 100
	t.Chdir(t.TempDir())
	generate := func(dir string) *exec.Cmd {
		return exec.Command("luagen", "generate", "--package", "gen", "--out", dir, ".")
	}
	run := func(dir string) {
		if out, err := generate(dir).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	read := func(dir string, i int) string {
		data, err := os.ReadFile(filepath.Join(dir, fmt.Sprintf("s%03d_lua.go", i)))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for _, version := range []string{"old", "new"} {
		text := fmt.Sprintf("-- @returns string\nreturn '%s'\n", strings.Repeat(version, 10_000))
		for i := range scripts {
			if err := os.WriteFile(fmt.Sprintf("s%03d.lua", i), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		run(version)
	}
	if err := os.CopyFS("gen", os.DirFS("old")); err != nil {
		t.Fatal(err)
	}

	victim := generate("gen")
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); read("gen", 0) == read("old", 0) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_ = victim.Process.Kill() // it may have finished
	_ = victim.Wait()
	for i := range scripts {
		if got := read("gen", i); got != read("old", i) && got != read("new", i) {
			t.Fatalf("file %d is neither the old nor the new one; it has %d bytes", i, len(got))
		}
	}

	run("gen")
	for i := range scripts {
		if read("gen", i) != read("new", i) {
			t.Fatalf("file %d is out of date after another run", i)
		}
	}
	if left, _ := filepath.Glob("gen/.*"); left != nil {
		t.Errorf("another run left %s", left)
	}
}
