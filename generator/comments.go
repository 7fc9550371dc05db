package generator

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/luagen/luagen/luaparse"
)

// docLines returns the doc comment of name: the user's lines, after a first
// sentence with the given predicate unless they already begin with the name.
func docLines(name, predicate string, user ...string) []string {
	for len(user) > 0 && strings.TrimSpace(user[0]) == "" {
		user = user[1:]
	}
	if len(user) == 0 {
		return []string{name + " " + predicate}
	}
	words := strings.Fields(user[0])
	if len(words) > 1 && slices.Contains([]string{"A", "An", "The"}, words[0]) && predicate[:3] == "is " {
		words = words[1:]
	}
	if words[0] == name {
		return slices.Clone(user)
	}
	return append([]string{name + " " + predicate, ""}, user...)
}

// doc returns the doc comment of the function.
func (f *function) doc() []string {
	h := f.script.Header
	lines := docLines(f.Name, "runs the script "+filepath.Base(f.script.File.Path)+".", h.Doc...)
	section := func(paragraph ...string) {
		lines = append(append(lines, ""), paragraph...)
	}

	params := []string{"Parameters:"}
	for _, p := range f.params {
		if p.Doc != "" && !f.inStruct {
			params = append(params, fmt.Sprintf("  - %s: %s", p.goName, p.Doc))
		}
	}
	if len(params) > 1 {
		section(params...)
	}
	codes := []string{"Errors:"}
	for _, e := range h.Errors {
		codes = append(codes, strings.TrimSuffix(fmt.Sprintf("  - [%s]: %s", f.pkg.sentinel(f.script.Script, e), e.Doc), ": "))
	}
	if len(codes) > 1 {
		section(codes...)
	}

	var notes []string
	if h.Returns.Underlying().Kind == luaparse.OptionalType {
		notes = append(notes, "The second result is false if the script returns nil.")
	}
	switch {
	case f.script.ReadOnly():
		notes = append(notes, "The script only reads, so the call is retried if its reply is lost.")
	case h.Idempotent:
		notes = append(notes, "The script is idempotent, so the call is retried if its reply is lost.")
	}
	if len(notes) > 0 {
		section(notes...)
	}
	return lines
}
