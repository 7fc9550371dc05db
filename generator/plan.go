package generator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/luagen/luagen/internal/atomicfile"
	"github.com/luagen/luagen/internal/parallel"
)

// A Plan is the difference between the generated files and the output folder.
type Plan struct {
	Changes []Change // in order of path; empty if the folder is up to date

	dir       string
	leftovers []string
}

// A Change is one file that is not as it should be.
type Change struct {
	Path     string // Options.Dir joined with the file's name
	Kind     Kind
	Old, New []byte // Old is nil for a missing file, New for an orphan
}

// A Kind says what is wrong with a file.
type Kind string

// The kinds of change.
const (
	Missing  Kind = "missing"
	Changed  Kind = "changed"
	Orphaned Kind = "orphaned"
)

// plan compares the folder with the files that it should hold.
func (f *folder) plan(files []file) (*Plan, error) {
	p := &Plan{dir: f.dir, leftovers: f.leftovers}
	wanted := make(map[string]bool, len(files))
	for _, file := range files {
		wanted[file.name] = true
		if name, taken := f.foreign[strings.ToLower(file.name)]; taken {
			return nil, fmt.Errorf("%s was not written by luagen, so it will not be replaced: rename or remove it", f.path(name))
		}
		switch old, exists := f.generated[file.name]; {
		case !exists:
			p.Changes = append(p.Changes, Change{f.path(file.name), Missing, nil, file.content})
		case !bytes.Equal(old, file.content):
			p.Changes = append(p.Changes, Change{f.path(file.name), Changed, old, file.content})
		}
	}
	for name, old := range f.generated {
		if !wanted[name] {
			p.Changes = append(p.Changes, Change{f.path(name), Orphaned, old, nil})
		}
	}
	slices.SortFunc(p.Changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return p, nil
}

// Write carries out the plan. Each file is replaced whole or not at all, none is
// replaced unless there is room for all, and orphans go last.
func (p *Plan) Write() error {
	var files []atomicfile.File
	var orphans []string
	for _, c := range p.Changes {
		if c.Kind == Orphaned {
			orphans = append(orphans, c.Path)
		} else {
			files = append(files, atomicfile.File{Path: c.Path, Data: c.New})
		}
	}
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return err
	}
	if err := remove(p.leftovers); err != nil {
		return err
	}
	if err := atomicfile.WriteAll(files); err != nil {
		return err
	}
	return remove(orphans)
}

func remove(paths []string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Diff writes the changes to w as a unified diff.
func (p *Plan) Diff(w io.Writer) error {
	for _, diff := range parallel.Map(p.Changes, Change.diff) {
		if _, err := io.WriteString(w, diff); err != nil {
			return err
		}
	}
	return nil
}

func (c Change) diff() string {
	from, to := filepath.ToSlash(c.Path), filepath.ToSlash(c.Path)
	switch c.Kind {
	case Missing:
		from = "/dev/null"
	case Orphaned:
		to = "/dev/null"
	}
	return udiff.Unified(from, to, string(c.Old), string(c.New))
}
