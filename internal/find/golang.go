package find

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/luagen/luagen/check"
	"github.com/luagen/luagen/internal/gosource"
	"github.com/luagen/luagen/internal/parallel"
	"github.com/luagen/luagen/luaparse"
)

// goContents reads the .go files, a folder at a time, since a script may be put together from several.
func (f *Files) goContents() (gosource.Contents, error) {
	var folders []string
	wanted := map[string]bool{}
	for _, path := range f.Go {
		folders = append(folders, filepath.Dir(path))
		wanted[path] = true
	}
	slices.Sort(folders)

	type result struct {
		gosource.Contents
		err error
	}
	results := parallel.Map(slices.Compact(folders), func(folder string) result {
		files, err := f.readGoFolder(folder, wanted)
		return result{gosource.Extract(files), err}
	})
	var all gosource.Contents
	for _, r := range results {
		if r.err != nil {
			return gosource.Contents{}, r.err
		}
		all.Embeds = append(all.Embeds, r.Embeds...)
		for _, script := range r.Scripts {
			if touches(script, wanted) {
				all.Scripts = append(all.Scripts, script)
			}
		}
	}
	return all, nil
}

// readGoFolder reads the wanted files of a folder, and their neighbours as far as it can.
func (f *Files) readGoFolder(folder string, wanted map[string]bool) ([]*luaparse.File, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var files []*luaparse.File
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		neighbour := entry.Type().IsRegular() && strings.HasSuffix(path, ".go") && !isSkipped(entry.Name())
		if !wanted[path] && !neighbour {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil && wanted[path] {
			return nil, err
		}
		if file := (&luaparse.File{Path: path, Text: string(data)}); f.named[path] || !gosource.IsOutput(file) {
			files = append(files, file)
		}
	}
	return files, nil
}

// touches reports whether a script is written or run in any of the wanted files.
func touches(script Script, wanted map[string]bool) bool {
	return wanted[script.File.Path] ||
		slices.ContainsFunc(script.Pieces, func(p luaparse.Piece) bool { return wanted[p.File.Path] }) ||
		slices.ContainsFunc(script.Callers, func(c check.Caller) bool { return wanted[c.Location.File.Path] })
}
