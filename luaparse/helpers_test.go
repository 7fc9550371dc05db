package luaparse_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/luagen/luagen/luaparse"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unmark returns a text without its « and », and the range that they enclosed.
func unmark(marked string) (string, luaparse.Span) {
	before, rest, _ := strings.Cut(marked, "«")
	inside, after, _ := strings.Cut(rest, "»")
	return before + inside + after, luaparse.Span{Start: len(before), End: len(before) + len(inside)}
}

// mark undoes unmark.
func mark(text string, span luaparse.Span) string {
	return text[:span.Start] + "«" + text[span.Start:span.End] + "»" + text[span.End:]
}

// A refusal is a text with the range of its one problem marked, and a part of the message.
type refusal struct{ marked, message string }

func (r refusal) check(t *testing.T, problems []luaparse.Problem) {
	t.Helper()
	text, span := unmark(r.marked)
	if len(problems) != 1 {
		t.Errorf("%s\ngot %v, want one problem", r.marked, problems)
	} else if p := problems[0]; p.Span != span || !strings.Contains(p.Message, r.message) {
		t.Errorf("\n got %q: %s\nwant %q: %s", mark(text+"\n", p.Span), p.Message, r.marked, r.message)
	}
}

func grammar(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/grammar.lua")
	must(t, err)
	return string(data)
}

type files map[string]string

// write puts files into a new folder, and makes that the current one.
func write(t testing.TB, content files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range content {
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func load(t testing.TB, paths ...string) []*luaparse.Script {
	t.Helper()
	scripts, err := luaparse.Load(paths)
	must(t, err)
	return scripts
}

// sound fails the test if a script has problems.
func sound(t testing.TB, script *luaparse.Script) *luaparse.Script {
	t.Helper()
	for _, p := range script.Problems {
		t.Fatalf("%s\n%s", mark(script.Text, p.Span), p.Message)
	}
	return script
}

func source(at luaparse.Location) string { return at.File.Text[at.Start.Offset:at.End.Offset] }

var roughToken = regexp.MustCompile(`\w+|\s+|[=~<>]=|\.+|--|.`)

// mutate makes a few small changes to text, some of which insert one of fragments.
func mutate(r *rand.Rand, text string, fragments []string) string {
	tokens := roughToken.FindAllString(text, -1)
	for range 1 + r.IntN(2) {
		i, j := r.IntN(len(tokens)), r.IntN(len(tokens))
		switch fragment := fragments[r.IntN(len(fragments))]; r.IntN(6) {
		case 0:
			tokens[i] = ""
		case 1:
			tokens[i] = fragment
		case 2:
			tokens[i] += fragment
		case 3:
			tokens[i] += " " + fragment + " "
		case 4:
			tokens[i], tokens[j] = tokens[j], tokens[i]
		case 5:
			j = min(i+r.IntN(8), len(tokens)-1)
			tokens[i] = "(" + tokens[i]
			tokens[j] += ")"
		}
	}
	return strings.Join(tokens, "")
}
