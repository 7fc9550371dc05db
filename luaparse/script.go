// Package luaparse reads Redis Lua scripts: their text and includes, their
// header, and their syntax tree with exact positions and resolved scopes.
package luaparse

import (
	"slices"
	"sort"
	"strings"
)

// A Script is the text that a server is sent, and where each part of it came from.
type Script struct {
	File     *File     // the .lua or .go file that holds it
	Text     string    // with includes expanded and, from a .lua file, "\n" after every line
	Pieces   []Piece   // the parts of Text, in order
	Header   *Header   // nil if the script has no tags other than @include
	Shebang  *Shebang  // nil if there is no "#!lua" line
	Problems []Problem // what is wrong with its header and includes, in source order

	// Fragment marks a file that only defines functions or types for others to
	// use, though none of the files loaded includes it. It may use names that
	// its includer declares, needs no @returns, and gets no Go function.
	Fragment bool

	pieceStarts []int // where each piece begins in Text
}

// A Piece is a stretch of a script's text and the place where it was written.
// Text is what Lua reads; it differs from File.Text[Start:End] only for a line
// end, and for an escape sequence of a Go string.
type Piece struct {
	Text       string
	File       *File
	Start, End int
}

// Assemble returns the script that pieces of file spell. It follows no includes.
func Assemble(file *File, pieces []Piece) *Script {
	s := &Script{File: file}
	s.setPieces(pieces)
	readHeaders([]*headerReader{newHeaderReader(s, [][]Span{{{0, len(s.Text)}}})}, nil)
	return s
}

// FromText returns the script that text holds, as if read from path. It follows no includes.
func FromText(path, text string) *Script {
	r := expand(&unit{file: decode(path, []byte(text))})
	readHeaders([]*headerReader{r}, nil)
	return r.script
}

func (s *Script) setPieces(pieces []Piece) {
	s.Pieces = pieces
	s.pieceStarts = make([]int, len(pieces))
	texts := make([]string, len(pieces))
	size := 0
	for i, piece := range pieces {
		s.pieceStarts[i], texts[i] = size, piece.Text
		size += len(piece.Text)
	}
	s.Text = strings.Join(texts, "")
}

// report adds a problem, if there is one, unless there are more than anyone would read.
func (s *Script) report(problem *Problem) {
	if problem != nil && problem != alreadyReported && len(s.Problems) < maxProblems {
		at := sort.Search(len(s.Problems), func(i int) bool { return s.Problems[i].Start > problem.Start })
		s.Problems = slices.Insert(s.Problems, at, *problem)
	}
}

func (s *Script) hasProblemAt(span Span) bool {
	return slices.ContainsFunc(s.Problems, func(p Problem) bool { return p.Span == span })
}

// ReadOnly reports whether the script has @readonly or the no-writes flag.
func (s *Script) ReadOnly() bool {
	return s.Header != nil && s.Header.ReadOnly || s.Shebang != nil && slices.Contains(s.Shebang.Flags, "no-writes")
}

// Locate returns the place where a span of s.Text was written. A span that
// ends in another file, or further up in the same, is cut short.
func (s *Script) Locate(span Span) Location {
	if len(s.Pieces) == 0 {
		return s.File.Locate(0, 0)
	}
	first, into := s.pieceAt(span.Start)
	start := first.offset(into)
	if start > 0 && strings.HasPrefix(first.File.Text[start-1:], "\r\n") {
		start-- // a line end is not to be split
	}
	if span.End <= span.Start {
		return first.File.Locate(start, start)
	}
	last, into := s.pieceAt(span.End - 1)
	end := last.End
	if last.verbatim() {
		end = last.offset(into + 1)
	}
	if last.File != first.File || end < start {
		end = first.End
	}
	return first.File.Locate(start, end)
}

// pieceAt returns the piece that holds an offset of s.Text, and how far into the piece that is.
func (s *Script) pieceAt(offset int) (*Piece, int) {
	i := max(sort.SearchInts(s.pieceStarts, offset+1)-1, 0)
	return &s.Pieces[i], offset - s.pieceStarts[i]
}

// verbatim reports whether each byte of the piece stands for one of its file.
func (p *Piece) verbatim() bool { return len(p.Text) == p.End-p.Start }

// offset returns where byte i of the piece is in its file.
func (p *Piece) offset(i int) int {
	switch {
	case i >= len(p.Text):
		return p.End
	case p.verbatim():
		return p.Start + i
	}
	return p.Start
}
