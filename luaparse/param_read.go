package luaparse

import (
	"strconv"
	"strings"
	"unicode"
)

// This file reads @key, @arg, @keys and @args.

func (r *headerReader) readCount(params *[]Param, c *comment, at *cursor) {
	single := strings.TrimSuffix(c.tag, "s")
	r.refuseMixed(c, single)
	digits, span := at.take(unicode.IsDigit)
	if digits == "" {
		panic(problemf(c.Span, "@%s takes a count, as in @%[1]s 2; to give names, write a line '@%s name' for each", c.tag, single))
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n > maxParams {
		panic(tooMany(span, c.tag))
	}
	for i := range n {
		*params = append(*params, Param{Span: span, Name: single + strconv.Itoa(i+1), Type: &Type{Span: span}})
	}
	at.description()
}

func (r *headerReader) refuseMixed(c *comment, single string) {
	if r.seen[single] && r.seen[single+"s"] {
		panic(problemf(c.tagSpan, "a header has either @%ss N or a line @%[1]s for each, not both", single))
	}
}

func tooMany(span Span, what string) *Problem {
	return problemf(span, "luagen's limit is %d %s in a header", maxParams, what)
}

// addParam reads the name of a @key or an @arg. It takes a position even if its line is wrong.
func (r *headerReader) addParam(params *[]Param, c *comment, at *cursor) *Param {
	r.refuseMixed(c, c.tag)
	n := len(*params)
	switch {
	case n == maxParams:
		panic(tooMany(c.tagSpan, c.tag+"s"))
	case n > 0 && (*params)[n-1].Variadic:
		panic(problemf(c.tagSpan, "no @%s can follow %s..., which takes all the rest", c.tag, (*params)[n-1].Name))
	}
	*params = append(*params, Param{Span: c.tagSpan, Type: &Type{Span: c.tagSpan}})
	p := &(*params)[n]
	refuseDots(at, p)
	p.Name, p.Span = at.name("a name")
	p.Type.Span, p.Variadic = p.Span, at.accept("...")
	switch next := (Span{at.pos, at.pos + 1}); {
	case at.has(","):
		panic(problemf(next, "each @%s has a line of its own", c.tag))
	case at.has("?") && c.tag == "arg":
		panic(problemf(next, "'?' goes after the type, as in @arg %s string?", p.Name))
	}
	at.endOfWord()
	after := *at
	after.skipSpace()
	refuseDots(&after, p)
	r.claim(c.tag, p.Name, p.Span)
	return p
}

// refuseDots refuses dots that stand where Go has them.
func refuseDots(at *cursor, p *Param) {
	if at.has("...") && !p.Variadic {
		p.Variadic = true
		panic(problemf(Span{at.pos, at.pos + len("...")}, "the dots go directly after the name, as in names..."))
	}
}

func (r *headerReader) readKey(p *Param, at *cursor) {
	after := *at
	after.skipSpace()
	word, span := after.word()
	switch optional := after.accept("?"); {
	case !isBuiltin(word) || !after.endsPhrase():
	case word == "string" && !optional:
		*at = after
	default:
		panic(problemf(Span{span.Start, after.pos}, "a key is always a string, and cannot be optional; only @arg takes a type"))
	}
	p.Doc = at.description()
}

func (r *headerReader) readArg(p *Param, at *cursor) {
	if after := *at; r.typeFollows(&after) {
		p.Type = &Type{Span: p.Span, Kind: AnyType}
		*at = after
		p.Type = r.typeReader(at).argument(p.Variadic)
	}
	p.Doc = at.description()
	args := r.script.Header.Args
	if n := len(args); n > 1 && args[n-2].Type.isOptional() && !p.Type.isOptional() && !p.Variadic {
		panic(problemf(p.Span, "%s must be optional too, or come before %s: only the last arguments can be absent", p.Name, args[n-2].Name))
	}
}

// typeFollows passes over the space after an argument's name, and reports
// whether a type comes next or, the type being left out, the description.
func (r *headerReader) typeFollows(at *cursor) bool {
	gap := at.skipSpace()
	after := *at
	word, span := after.word()
	switch {
	case !beginsWith(word, hasCase), len(word) > maxName:
		return at.startsType()
	case after.has("("), after.has("["), after.has("?"), after.has("<"):
		return !gap || r.resemblesType(word)
	case after.endsPhrase():
		return !gap || r.types.find(r, word) != nil || r.resemblesType(word)
	case !gap && (isBuiltin(word) || r.types.find(r, word) != nil):
		return true
	case !gap && r.resemblesType(word):
		problem := r.unknownType(word, span)
		problem.Message += " If it begins a description, put two spaces before it"
		panic(problem)
	case word == "string", word == "int", word == "float", word == "bool":
		return true
	case isBuiltin(word), r.types.findLoaded(r, word) != nil:
		panic(problemf(span, "%s could be the type or begin the description; "+
			"write the type one space after the name, and two spaces before the description", quote(word)))
	}
	return false
}

// resemblesType reports whether word is a type, a misspelt one or another language's.
func (r *headerReader) resemblesType(word string) bool {
	if lower := strings.ToLower(word); isBuiltin(lower) || typeSynonyms[word] != "" {
		return true
	}
	for name := range r.types.names(r) {
		if word[0] == name[0] && isSlip(word, name) {
			return true
		}
	}
	return false
}

func hasCase(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }
