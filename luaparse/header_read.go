package luaparse

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A headerReader reads one script's header, in two steps, since a tag may name
// a type of another script: first all declare their types, then each reads its tags.
type headerReader struct {
	script   *Script
	comments []comment // of the script's own file, if they are a header
	declared []*declaration
	byName   map[string]*declaration
	types    *typeScope
	seen     map[string]bool // tags, and the names that they have declared
}

// newHeaderReader finds a script's header and the names of its types.
// Each of files lists the parts of s.Text that one file gave, the script's own first.
func newHeaderReader(s *Script, files [][]Span) *headerReader {
	r := &headerReader{script: s}
	var problem *Problem
	s.Shebang, problem = readShebang(s.Text)
	s.report(problem)
	for i, parts := range files {
		comments := leadingComments(s.Text, parts)
		if i == 0 && isHeader(s.Text, comments) {
			r.comments = comments
		}
		for _, c := range comments {
			if declaresType(s.Text, &c) {
				s.report(attempt(func() { r.declare(&c) }))
			}
		}
	}
	return r
}

// read sets the script's Header and Fragment.
func (r *headerReader) read() {
	s := r.script
	for _, d := range r.declared {
		r.types.resolve(d)
	}
	if r.comments != nil {
		r.readTags()
	}
	if h := s.Header; h == nil || h.Returns == nil && len(h.Keys)+len(h.Args) == 0 {
		code := glance(s.Text)
		s.Fragment = code == definitions || code != statements && len(r.declared) > 0
		if code == nothing && h == nil && !s.Fragment && len(s.Problems) == 0 {
			s.report(&Problem{Message: "the script is empty: it has no statement"})
		}
	}
}

func (r *headerReader) readTags() {
	s := r.script
	h := &Header{Span: Span{Start: -1}, Doc: docOf(s.Text, r.comments)}
	s.Header, r.seen = h, map[string]bool{}
	hasReturns := hasTag(r.comments, "returns")
	for _, c := range r.comments {
		if c.tag == "" || c.tag == "include" || isForeign(s.Text, &c, hasReturns) {
			continue
		}
		if h.End = c.End; h.Start < 0 {
			h.Start = lineStart(s.Text, c.Start)
		}
		if slices.Contains(ownTags, c.tag) {
			s.report(attempt(func() { r.readTag(&c) }))
		} else if len(s.Problems) < maxProblems {
			r.readUnknownTag(c)
		}
	}
	for _, d := range r.declared {
		h.Types = append(h.Types, &d.TypeDecl)
	}
}

// readUnknownTag reports a tag, and reads it as what it was meant to be, so that nothing else seems wrong.
func (r *headerReader) readUnknownTag(c comment) {
	c.tag = meantTag(c.tag)
	if c.tag == "include" && r.script.hasProblemAt(c.tagSpan) {
		return
	}
	r.script.report(unknownTag(r.script.Text, &c, c.tag))
	_ = attempt(func() { r.readTag(&c) })
}

func (r *headerReader) readTag(c *comment) {
	h, at := r.script.Header, c.arguments(r.script.Text)
	if c.tag != "key" && c.tag != "arg" && c.tag != "error" && c.tag != "type" && r.seen[c.tag] {
		panic(problemf(c.tagSpan, "the header already has @%s", c.tag))
	}
	r.seen[c.tag] = true
	switch c.tag {
	case "key":
		r.readKey(r.addParam(&h.Keys, c, &at), &at)
	case "arg":
		r.readArg(r.addParam(&h.Args, c, &at), &at)
	case "keys":
		r.readCount(&h.Keys, c, &at)
	case "args":
		r.readCount(&h.Args, c, &at)
	case "returns":
		h.Returns = &Type{Span: c.tagSpan, Kind: AnyType}
		h.Returns = r.typeReader(&at).result()
		h.ReturnsDoc = at.description()
	case "error":
		code, span := at.name("an error code, as in @error NOT_FOUND")
		r.claim("error", code, span)
		h.Errors = append(h.Errors, ErrorCode{span, code, at.description()})
	case "name":
		h.Name, h.NameSpan = at.name("a Go name")
		if !at.atEnd() && !at.skipSpace() {
			at.expected("nothing after the Go name")
		}
	case "readonly":
		h.ReadOnly = readFlag(c, &at)
	case "idempotent":
		h.Idempotent = readFlag(c, &at)
	case "type":
		if !declaresType(r.script.Text, c) {
			panic(problemf(c.Span, "a type is declared with a name and a TYPE, as in @type Job {id string, tries int}"))
		}
	}
}

// claim refuses a name that a tag of the same kind has declared.
func (r *headerReader) claim(tag, name string, span Span) {
	if r.seen[tag+" "+name] {
		panic(problemf(span, "the header already has @%s %s", tag, name))
	}
	r.seen[tag+" "+name] = true
}

// readFlag reads a tag that is true by being there. A reason may follow it, but not a denial.
func readFlag(c *comment, at *cursor) bool {
	at.accept("=")
	at.skipSpace()
	word, span := at.word()
	if word = strings.ToLower(word); word == "false" || at.atEnd() && slices.Contains([]string{"no", "off", "0"}, word) {
		panic(problemf(span, "@%s takes no value; remove the line if it does not hold", c.tag))
	}
	return true
}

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
	at.endOfWord()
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
	if word, span := after.word(); isBuiltin(word) && after.endsPhrase() || word == "string" && after.has("?") {
		if word != "string" || after.has("?") {
			panic(problemf(Span{span.Start, after.pos}, "a key is always a string, and cannot be optional; only @arg takes a type"))
		}
		*at = after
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
	if !beginsWith(word, isLetter) {
		return at.startsType()
	}
	if after.has("(") || after.has("[") || after.has("?") || after.has("<") {
		return !gap || r.resemblesType(word)
	}
	if after.endsPhrase() {
		return !gap || r.types.find(r, word) != nil || r.resemblesType(word)
	}
	if !beginsWith(after.rest(), unicode.IsSpace) && !after.has(":") {
		return !gap && isBuiltin(word)
	}
	switch { // more words follow
	case !gap:
		return r.resemblesType(word) || r.types.find(r, word) != nil
	case word == "string", word == "int", word == "float", word == "bool":
		return true
	case isBuiltin(word), r.types.findLoaded(r, word) != nil:
		panic(problemf(span, "%s could be the type or begin the description; write the type one space after the name, and two spaces before the description", quote(word)))
	}
	return false
}

// resemblesType reports whether word is a type, a misspelt one or another language's.
func (r *headerReader) resemblesType(word string) bool {
	if isBuiltin(word) || typeSynonyms[word] != "" {
		return true
	}
	for name := range r.types.names(r) {
		if word[0] == name[0] && isSlip(word, name) && word != name+"s" {
			return true
		}
	}
	return false
}

// endsPhrase reports whether nothing follows, or a gap.
func (c cursor) endsPhrase() bool { return c.skipSpace() || c.atEnd() }
