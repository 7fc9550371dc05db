package generator

import (
	"bytes"
	"go/constant"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"testing"
)

var directive = regexp.MustCompile(`(?m)^\s*(//go:|//line |//\s*\+build\s)`)

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"plain\n", "`", "\x00", "\uFEFF", "a\rb", "\xd6\xd0\xce\xc4", "*/ func init() {} /*", "\x1b[31m\u202e",
		"x\n//go:generate echo\n", "go:generate echo", "+build linux", "\t+build linux", "x\n// +build linux\n", "line x.go:1",
		strings.Repeat("`\n", 2000),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		literal := sourceLiteral(text)
		value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, literal)
		if err != nil || constant.StringVal(value.Value) != text {
			t.Fatalf("%s is not %q: %v", literal, text, err)
		}

		src := sourceLine(text) + "\n\npackage p\n\n" + comment(docLines("X", "is text.", text)...) + "var X = " + literal + "\n"
		formatted, err := format.Source([]byte(src))
		if err != nil || directive.Match(formatted) {
			t.Fatalf("%v:\n%s", err, formatted)
		}
		if again, _ := format.Source(formatted); !bytes.Equal(again, formatted) {
			t.Errorf("gofmt changes\n%s\nto\n%s", formatted, again)
		}
		if file, _ := parser.ParseFile(token.NewFileSet(), "", formatted, 0); len(file.Decls) != 1 {
			t.Errorf("text became code:\n%s", formatted)
		}
		if source := recordedSource([]byte(marker + "\n" + src)); source != text {
			t.Errorf("the source %q is read back as %q", text, source)
		}
	})
}
