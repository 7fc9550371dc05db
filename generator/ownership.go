package generator

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A folder holds the output of one command, because its support code is cut to
// fit its scripts. So that a second command cannot take the first's output for
// orphans, each script's file records where the script is.

const (
	sourcePrefix = "// Source: "
	elsewhere    = ".../" // starts the source of a script that shares no folder with the output
)

// sourceOf returns the path of a script as its generated file records it.
func (f *folder) sourceOf(script string) string {
	rel, err := relativePath(f.abs, script)
	// A way through the root would spell out this machine's absolute path.
	depth := strings.Count(f.abs, string(filepath.Separator))
	if err != nil || depth > 1 && strings.HasPrefix(rel, strings.Repeat("../", depth)) {
		return tail(script)
	}
	return rel
}

// tail returns the last folder and the name of a script.
func tail(script string) string {
	if abs, err := filepath.Abs(script); err == nil {
		script = abs
	}
	return elsewhere + path.Join(filepath.Base(filepath.Dir(script)), filepath.Base(script))
}

// sourceLine returns the comment that records source.
func sourceLine(source string) string {
	if quoted := strconv.Quote(source); quoted[1:len(quoted)-1] != source || strings.ContainsAny(source, "'`") || strings.HasSuffix(source, " ") {
		source = quoted
	}
	return sourcePrefix + source
}

// recordedSource returns the source that a generated file records, or "".
func recordedSource(content []byte) string {
	rest, ok := bytes.CutPrefix(content, []byte(marker+"\n"+sourcePrefix))
	if !ok {
		return ""
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	if source, err := strconv.Unquote(string(line)); err == nil {
		return source
	}
	return string(line)
}

// checkOwnership refuses to remove or replace the output of a script that still
// exists where this run has not looked.
func (f *folder) checkOwnership(files []file, scripts []Script, sources []string) error {
	current := map[string]bool{}
	for _, file := range files {
		current[file.source] = true
	}
	for _, name := range slices.Sorted(maps.Keys(f.generated)) {
		source := f.generated[name].source
		if source != "" && !current[source] && f.isOthers(source, scripts, sources) {
			return fmt.Errorf("%s was generated from %s, which is not among the paths given, and would be lost: "+
				"name all scripts for %s in one command, give each command its own --out, or delete that file",
				f.path(name), f.sourcePath(source), f.dir)
		}
	}
	return nil
}

func (f *folder) sourcePath(source string) string {
	if strings.HasPrefix(source, elsewhere) {
		return source
	}
	return f.path(filepath.FromSlash(source))
}

// isOthers reports whether a recorded source may be a script of another command.
func (f *folder) isOthers(source string, scripts []Script, sources []string) bool {
	script := filepath.Join(f.abs, filepath.FromSlash(source))
	if strings.HasPrefix(source, elsewhere) {
		// All that is known is the name of its folder, which a script of this run may share.
		sibling := func(s Script) string { return filepath.Join(filepath.Dir(s.File.Path), path.Base(source)) }
		i := slices.IndexFunc(scripts, func(s Script) bool { return tail(sibling(s)) == source })
		if i < 0 {
			return true
		}
		script = sibling(scripts[i])
	}
	_, err := os.Stat(script)
	return err == nil && !within(script, sources)
}

// within reports whether path is one of sources or lies below one.
func within(path string, sources []string) bool {
	var searched []os.FileInfo
	for _, source := range sources {
		if info, err := os.Stat(filepath.Clean(strings.TrimSuffix(source, "..."))); err == nil {
			searched = append(searched, info)
		}
	}
	path, _ = filepath.Abs(path)
	for previous := ""; path != previous; previous, path = path, filepath.Dir(path) {
		info, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(searched, func(s os.FileInfo) bool { return os.SameFile(s, info) }) {
			return true
		}
	}
	return false
}
