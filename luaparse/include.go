package luaparse

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// An include is an @include line of a file.
type include struct {
	Span        // what a problem points at, in the file
	end     int // of the line, after its line end
	path    string
	target  *unit
	problem string // why there is no target
}

// findIncludes returns the @include lines of a file's text.
func findIncludes(text string) []include {
	var includes []include
	last, depth := strings.LastIndexByte(text, '@'), 0
	for scanner := newScanner(text); scanner.pos < last && len(includes) <= maxIncludes; {
		tok := scanner.next()
		if depth += tok.kind.nesting(); tok.kind != tokComment {
			continue
		}
		c, _ := lineComment(text, tok.span())
		misspelt := c.tag != "include"
		if misspelt && !isMisspeltInclude(text, &c) {
			continue
		}
		inc := include{Span: Span{c.tagSpan.Start, c.End}, end: scanner.pos + lineEndLength(text[scanner.pos:])}
		problem := attempt(func() { inc.path = includedPath(c.arguments(text)) })
		switch {
		case len(includes) == maxIncludes:
			inc.problem = tooManyIncludes
		case misspelt:
			inc.Span, inc.problem = c.tagSpan, unknownTag(text, &c, "include").Message
		case problem != nil:
			inc.Span, inc.problem = problem.Span, problem.Message
		case depth > 0:
			inc.problem = "@include must stand at the top level, outside every function, block and bracket"
		case strings.TrimSpace(text[lineStart(text, c.Start):c.Start]) != "":
			inc.problem = "@include must stand on a line of its own"
		}
		includes = append(includes, inc)
	}
	return includes
}

func isMisspeltInclude(text string, c *comment) bool {
	if !isSlip(c.tag, "include") {
		return false
	}
	at := c.arguments(text)
	return at.has(`"`) || at.has("'")
}

// includedPath reads the arguments of an @include.
func includedPath(at cursor) string {
	start := at.pos
	path, ok := at.quoted()
	span := Span{start, at.pos}
	switch {
	case !ok:
		at.expected(`a path in straight quotes, as in @include "includes/name"`)
	case path == "":
		panic(problemf(span, "this path is empty"))
	case strings.Contains(path, `\`):
		panic(problemf(span, "write the path with '/', which works on every system"))
	case path[0] == '/' || filepath.IsAbs(path):
		panic(problemf(span, "write the path relative to this file, so that it works on every machine"))
	}
	at.accept(";")
	if at.skipSpace(); at.has(",") || at.has(`"`) || at.has("'") {
		panic(problemf(Span{at.pos, len(at.text)}, "each @include has a line of its own"))
	}
	if !isLuaFile(path) {
		path += ".lua"
	}
	return filepath.FromSlash(path)
}

func isLuaFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".lua") }

// An expansion puts a file and those that it includes together. Each comes below its first @include line.
type expansion struct {
	script *Script
	pieces []Piece
	size   int      // of the pieces
	bytes  int      // of the files that have been begun
	files  [][]Span // for each file, the parts of the text that it gave
	begun  map[*unit]bool
	open   []*unit // the chain of files that is being expanded
}

// expand returns the script that a file stands for, with its header still to be read.
func expand(root *unit) *headerReader {
	e := &expansion{script: &Script{File: root.file}, begun: map[*unit]bool{}}
	if root.file.partial {
		e.script.report(&Problem{Message: tooLarge})
	} else {
		e.add(root)
	}
	e.script.setPieces(e.pieces)
	return newHeaderReader(e.script, e.files)
}

func (e *expansion) add(u *unit) {
	index, done := len(e.files), 0
	e.files, e.open = append(e.files, nil), append(e.open, u)
	e.begun[u.identity()], e.bytes = true, e.bytes+len(u.file.Text)+1
	copyUpTo := func(end int) {
		start := e.size
		e.appendText(u.file, done, end)
		e.files[index], done = append(e.files[index], Span{start, e.size}), end
	}
	for _, inc := range u.includes {
		copyUpTo(inc.end)
		if problem := e.refusal(&inc); problem != "" {
			lineEnd := len(strings.TrimRight(u.file.Text[:inc.end], "\r\n"))
			shift := e.size - len("\n") - lineEnd
			e.script.report(&Problem{Span{inc.Start + shift, inc.End + shift}, problem})
		} else if !e.begun[inc.target] {
			e.add(inc.target)
		}
	}
	copyUpTo(len(u.file.Text))
	e.open = e.open[:len(e.open)-1]
}

// refusal says why an include cannot be followed, or returns "".
func (e *expansion) refusal(inc *include) string {
	if inc.target == nil {
		return inc.problem
	}
	if i := slices.IndexFunc(e.open, func(u *unit) bool { return u.identity() == inc.target }); i >= 0 {
		var chain strings.Builder
		for _, u := range e.open[i:] {
			chain.WriteString(filepath.Base(u.file.Path) + " -> ")
		}
		return "these files include each other in a cycle: " + chain.String() + filepath.Base(e.open[i].file.Path)
	}
	switch {
	case e.begun[inc.target]:
	case len(e.open) > maxIncludeDepth:
		return fmt.Sprintf("includes are nested deeper than luagen's limit of %d", maxIncludeDepth)
	case len(e.files) > maxIncludes:
		return tooManyIncludes
	case inc.target.file.partial, e.bytes+len(inc.target.file.Text) >= maxSize:
		return "with this file, " + tooLarge
	}
	return ""
}

// appendText appends whole lines of a file, each ended by "\n". That changes
// no string, since Lua reads every kind of line end inside one as "\n" too.
func (e *expansion) appendText(file *File, start, end int) {
	text, sizeBefore := file.Text[:end], e.size
	e.pieces = slices.Grow(e.pieces, strings.Count(text[start:], "\r")+2)
	verbatim := func(to int) { e.appendPiece(Piece{text[start:to], file, start, to}) }
	for i, last := start, start+strings.LastIndexByte(text[start:], '\r'); i <= last; {
		i += lineLength(text[i:])
		lineEnd := text[i : i+lineEndLength(text[i:])]
		if cr := strings.IndexByte(lineEnd, '\r'); cr >= 0 {
			verbatim(i + cr)
			if start = i + cr + 1; lineEnd == "\r" {
				e.appendPiece(Piece{"\n", file, i, start})
			}
		}
		i += len(lineEnd)
	}
	verbatim(end)
	if e.size > sizeBefore && !strings.HasSuffix(e.pieces[len(e.pieces)-1].Text, "\n") {
		e.appendPiece(Piece{"\n", file, end, end})
	}
}

func (e *expansion) appendPiece(piece Piece) {
	if piece.Text != "" {
		e.pieces, e.size = append(e.pieces, piece), e.size+len(piece.Text)
	}
}
