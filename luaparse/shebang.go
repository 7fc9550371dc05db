package luaparse

import (
	"slices"
	"strings"
)

// A Shebang is a script's "#!lua" line.
type Shebang struct {
	Span
	Flags []string
}

var shebangFlags = []string{"no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"}

// shebangLine returns the "#!" line that text begins with, without its line end, or "".
func shebangLine(text string) string {
	if !strings.HasPrefix(text, "#!") {
		return ""
	}
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// readShebang reads the "#!" line of text, if there is one, as Redis 7 does.
func readShebang(text string) (*Shebang, *Problem) {
	line := shebangLine(text)
	if line == "" {
		return nil, nil
	}
	shebang := &Shebang{Span: Span{0, len(line)}}
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
	switch {
	case words[0] != "#!lua":
		return nil, problemf(shebang.Span, "Redis accepts only '#!lua' here, not %s", quote(line))
	case line == text:
		return shebang, problemf(shebang.Span, "the '#!lua' line needs a line end after it")
	}
	at := 0
	for _, word := range words {
		at += strings.Index(line[at:], word)
		if at > 0 {
			if problem := shebang.addOption(word, Span{at, at + len(word)}); problem != nil {
				return shebang, problem
			}
		}
		at += len(word)
	}
	return shebang, nil
}

func (s *Shebang) addOption(word string, span Span) *Problem {
	option := word
	if i := strings.IndexAny(word, `"'`); i >= 0 && i < len(word)-1 && word[i] == word[len(word)-1] {
		option = word[:i] + word[i+1:len(word)-1]
	}
	flags, ok := strings.CutPrefix(option, "flags=")
	switch {
	case strings.HasPrefix(option, "name="):
		return problemf(s.Span, "this is a Redis Functions library, for FUNCTION LOAD; luagen reads scripts for EVAL, "+
			"so give each function a file of its own that uses KEYS and ARGV")
	case !ok:
		return problemf(span, "%s is not an option of '#!lua'; write flags=a,b with no spaces", quote(word))
	case flags == "":
		return nil
	}
	for flag := range strings.SplitSeq(flags, ",") {
		switch {
		case flag == "":
			return problemf(span, "each ',' must stand between two flags, with no spaces")
		case !slices.Contains(shebangFlags, flag):
			return problemf(span, "Redis has no script flag %s; %s", quote(flag),
				suggest(flag, slices.Values(shebangFlags), "the flags are "+strings.Join(shebangFlags, ", ")))
		}
		s.Flags = append(s.Flags, flag)
	}
	return nil
}
