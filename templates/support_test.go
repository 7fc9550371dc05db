package templates_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/luagen/luagen/templates"
)

func TestAllSupportCodeIsEmbedded(t *testing.T) {
	embedded := slices.Concat(templates.CoreSupport(), templates.BatchSupport())
	paths, _ := filepath.Glob("support/*.go")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		want := !strings.HasSuffix(path, "_test.go") && filepath.Base(path) != "doc.go"
		if got := slices.Contains(embedded, string(text)); got != want {
			t.Errorf("%s: embedded is %v, want %v", path, got, want)
		}
	}
}
