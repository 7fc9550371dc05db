package luaparse_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/luagen/luagen/luaparse"
)

// checkTree checks that each node lies inside its parent and after its
// sibling, and that the text of each expression is that expression again.
func checkTree(t *testing.T, text string, chunk *luaparse.Chunk) {
	t.Helper()
	var check func(parent luaparse.Node)
	check = func(parent luaparse.Node) {
		free := parent.Range()
		luaparse.Walk(parent, func(node luaparse.Node) bool {
			if node == parent {
				return true
			}
			span := node.Range()
			if !free.Contains(span) || span.End < span.Start {
				t.Fatalf("%T is out of place in %T: %s", node, parent, mark(text, span))
			}
			free.Start = span.End
			checkText(t, text[span.Start:span.End], node)
			check(node)
			return false
		})
	}
	check(chunk.Body)
}

func checkText(t *testing.T, text string, node luaparse.Node) {
	t.Helper()
	var ok bool
	switch n := node.(type) {
	case *luaparse.Name:
		ok = text == n.Name || text == "" && n.Name == "self"
	case *luaparse.String:
		ok = text == n.Value || strings.ContainsAny(text[:1], `"'[`) && strings.ContainsAny(text[len(text)-1:], `"']`)
	case *luaparse.Paren:
		ok = text[0] == '(' && text[len(text)-1] == ')'
	case *luaparse.Table:
		ok = text[0] == '{' && text[len(text)-1] == '}'
	case *luaparse.Unary:
		ok = strings.HasPrefix(text, string(n.Op)) && n.End == n.Operand.Range().End
	case *luaparse.Binary:
		ok = text[n.OpSpan.Start-n.Start:n.OpSpan.End-n.Start] == string(n.Op) &&
			n.Start == n.Left.Range().Start && n.End == n.Right.Range().End
	case *luaparse.Call:
		ok = n.Start == n.Func.Range().Start && strings.ContainsAny(text[len(text)-1:], `)}"']`)
	case *luaparse.Index:
		ok = n.Start == n.Object.Range().Start && (n.End == n.Key.Range().End || text[len(text)-1] == ']')
	case *luaparse.Function, *luaparse.If, *luaparse.Do, *luaparse.While, *luaparse.NumericFor, *luaparse.GenericFor:
		ok = strings.HasSuffix(text, "end")
	default:
		ok = text == strings.TrimSpace(text)
	}
	if !ok {
		t.Fatalf("%q is not the text of a %T", text, node)
	}
}

func checkProblem(t *testing.T, text string, p luaparse.Problem) {
	t.Helper()
	if p.Start < 0 || p.End < p.Start || p.End > len(text) || p.Message == "" || strings.Contains(p.Message, "%!") && !strings.Contains(text, "%") {
		t.Fatalf("%+v is no problem of %q", p, text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(grammar(f))
	for _, text := range unusual {
		f.Add(text)
	}
	for _, r := range syntaxErrors {
		text, _ := unmark(r.marked)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chunk, err := luaparse.Parse(text)
		if problem, ok := errors.AsType[*luaparse.Problem](err); ok {
			checkProblem(t, text, *problem)
			return
		}
		must(t, err)
		checkTree(t, text, chunk)
	})
}

func FuzzHeader(f *testing.F) {
	f.Add(fullHeader)
	for _, r := range headerErrors {
		text, _ := unmark(r.marked)
		f.Add(text)
	}
	f.Fuzz(checkHeader)
}

func checkHeader(t *testing.T, text string) {
	file := &luaparse.File{Text: text}
	literal := luaparse.Assemble(file, []luaparse.Piece{{Text: text, File: file, End: len(text)}})
	for _, script := range []*luaparse.Script{luaparse.FromText("a.lua", text), literal} {
		for _, p := range script.Problems {
			checkProblem(t, script.Text, p)
			source(script.Locate(p.Span))
		}
		if h := script.Header; h != nil {
			source(script.Locate(h.Span))
			if lines := strings.Join(h.Doc, "") + h.ReturnsDoc; h.Start < 0 || strings.ContainsAny(lines, "\r\n") {
				t.Fatalf("got %+v", h)
			}
		}
	}
}

func TestMutatedHeaders(t *testing.T) {
	fragments := append(strings.Fields(`@ @type @arg @returns @include @keys -- --- --[[ ]] ( ) { } [] [ ] , : ? = ... * " '
		- 0 Job flat map enum json time none é`), "\n", "\r", "\n--   ", "  ", "\t", "\u00a0", "\xff", "\x00")
	grounds := []string{fullHeader}
	for _, written := range slices.Sorted(maps.Keys(typeSpellings)) {
		grounds = append(grounds, beforeType+written, "-- @arg a "+written)
	}
	r := rand.New(rand.NewPCG(5, 6))
	for range 10_000 {
		checkHeader(t, mutate(r, grounds[r.IntN(len(grounds))], fragments))
	}
}

// FuzzType checks that a type which can be read is written in a way that is read as the same.
func FuzzType(f *testing.F) {
	for written := range typeSpellings {
		f.Add(written)
	}
	for _, r := range typeErrors {
		text, _ := unmark(r.marked)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, written string) {
		script := returning(written)
		for _, p := range script.Problems {
			checkProblem(t, script.Text, p)
		}
		if script.Problems == nil && script.Header.Returns != nil {
			want := script.Header.Returns.String()
			if got := sound(t, returning(want)).Header.Returns.String(); got != want {
				t.Fatalf("%s is read as %s", want, got)
			}
		}
	})
}

var luaLineEnd = regexp.MustCompile("\r\n|\n\r|\r")

// FuzzLocate checks that each byte of a script is found where it was saved.
func FuzzLocate(f *testing.F) {
	for _, saved := range []string{"a\r\nb\rc\n\rd\r\r\n\n", "\ufeff-- 限\r\nreturn", "\xff\xfea\x00\r\x00\n\x00", "-- @include 'a'\r\n\xd6\xd0"} {
		f.Add(saved)
	}
	f.Fuzz(func(t *testing.T, saved string) {
		script := luaparse.FromText("a.lua", saved)
		want := luaLineEnd.ReplaceAllString(strings.ToValidUTF8(script.File.Text, "?"), "\n")
		if got := strings.ToValidUTF8(script.Text, "?"); got != want && got != want+"\n" {
			t.Fatalf("got %q, want %q", got, want)
		}
		for i := range len(script.Text) {
			at := script.Locate(luaparse.Span{Start: i, End: i + 1})
			if c := script.Text[i : i+1]; c == "\n" {
				if strings.Trim(source(at), "\r\n") != "" {
					t.Fatalf("the line end at %d is found at %q", i, source(at))
				}
			} else if source(at) != c || at.File.Line(at.Start.Line)[at.Start.Column-1] != c[0] {
				t.Fatalf("%q at %d is found at %+v", c, i, at.Start)
			}
		}
		if again, err := script.File.Rewrite(nil); err == nil && string(again) != saved {
			t.Fatalf("saving changes the file to %q", again)
		}
	})
}
