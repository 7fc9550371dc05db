package luaparse

import (
	"path/filepath"
	"slices"
	"strings"
)

// A headerReader reads one script's header, in two steps, since a tag may name
// a type of another script: first all declare their types, then each reads its tags.
type headerReader struct {
	script   *Script
	comments []comment // of the script's own file, if they are a header
	parts    []Span    // of the text that this file gave
	folder   string
	code     content // statements, without a look, if the script has @returns
	declared []*declaration
	byName   map[string]*declaration
	types    *typeScope
	seen     map[string]bool // tags, and the names that they have declared
}

// newHeaderReader finds a script's header and the names of its types.
// Each of files lists the parts of s.Text that one file gave, the script's own first.
func newHeaderReader(s *Script, files [][]Span) *headerReader {
	r := &headerReader{script: s, folder: filepath.Dir(s.File.Path), code: statements}
	var problem *Problem
	s.Shebang, problem = readShebang(s.Text)
	s.report(problem)
	for i, parts := range files {
		comments := leadingComments(s.Text, parts)
		if i == 0 && isHeader(s.Text, comments) {
			r.comments, r.parts = comments, parts
		}
		for _, c := range comments {
			if declaresType(s.Text, &c) {
				s.report(attempt(func() { r.declare(&c) }))
			}
		}
	}
	if !hasTag(r.comments, "returns") {
		r.code = glance(s.Text)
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
		r.strayTags()
	}
	if h := s.Header; h == nil || h.Returns == nil && len(h.Keys)+len(h.Args) == 0 {
		s.Fragment = r.code == definitions || r.code != statements && len(r.declared) > 0
		if r.code == nothing && h == nil && !s.Fragment && len(s.Problems) == 0 {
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
		at.refuseTag()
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
	at.refuseTag()
	word, span := at.word()
	if word = strings.ToLower(word); word == "false" || at.atEnd() && slices.Contains([]string{"no", "off", "0"}, word) {
		panic(problemf(span, "@%s takes no value; remove the line if it does not hold", c.tag))
	}
	return true
}
