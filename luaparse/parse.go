package luaparse

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"sync"

	"github.com/yuin/gopher-lua/parse"
)

// Parse parses text as Redis does. An error is a [*Problem]. What a "#!" line
// says is not looked at; that is among a [Script]'s Problems.
//
// The grammar is gopher-lua's. It is given a skeleton of the script, with no
// comments and every name and literal at its shortest, which it reads faster
// and exactly as Redis would. Its tree is then laid over the real tokens.
func Parse(text string) (*Chunk, error) {
	if len(text) > maxSize {
		return nil, &Problem{Message: tooLarge}
	}
	src := sources.Get().(*source)
	defer sources.Put(src)
	src.scan(text)
	if problem := src.checkNesting(); problem != nil {
		return nil, problem
	}
	src.reader.Reset(bytes.NewReader(src.skeleton))
	stmts, err := parse.Parse(&src.reader, "")
	if refusal, ok := errors.AsType[*parse.Error](err); ok {
		return nil, src.explain(src.tokenAt(refusal), refusal.Message == "parse error")
	} else if err != nil {
		return nil, &Problem{Message: err.Error()}
	}
	chunk, problem := convert(src, stmts)
	if problem != nil {
		return nil, problem
	}
	chunk.Comments = slices.Clone(src.comments)
	return chunk, nil
}

// A source is a scanned script. Its buffers serve one call of Parse after another.
type source struct {
	text     string
	tokens   []token // up to the first invalid one; the last is tokEOF
	comments []Span
	skeleton []byte       // each token's spelling and a space
	reader   bufio.Reader // of skeleton; gopher-lua would make a new one each time
}

var sources = sync.Pool{New: func() any { return new(source) }}

func (s *source) scan(text string) {
	tokens, comments, skeleton := slices.Grow(s.tokens[:0], len(text)/2), s.comments[:0], slices.Grow(s.skeleton[:0], len(text))
	for scanner := newScanner(text); ; {
		tok := scanner.next()
		if tok.kind == tokComment {
			comments = append(comments, tok.span())
			continue
		}
		tokens = append(tokens, tok)
		if tok.kind == tokEOF {
			break
		}
		skeleton = append(append(skeleton, spelling[tok.kind]...), ' ')
		if tok.kind == tokInvalid {
			scanner.pos = len(text)
		}
	}
	s.text, s.tokens, s.comments, s.skeleton = text, tokens, comments, skeleton
}

// tokenAt returns the index of the token at which gopher-lua gave up.
func (s *source) tokenAt(err *parse.Error) int {
	if err.Pos.Line == parse.EOF {
		return len(s.tokens) - 1
	}
	return bytes.Count(s.skeleton[:err.Pos.Column], []byte(" "))
}

// checkNesting refuses what is plainly too deep or too long before gopher-lua,
// whose stack has no limit, spends time and memory on it. The exact limits come later.
func (s *source) checkNesting() *Problem {
	var outer [maxLevels + 2]int32 // for each open bracket or block, the length of the chain that it is in
	level, chain, afterValue := 0, int32(0), false
	for _, tok := range s.tokens {
		kind := tok.kind
		switch {
		case kind.closes():
			chain, level = outer[level], max(level-1, 0)
		case kind.endsChain(), kind == tokName && afterValue:
			chain = outer[level]
		case afterValue, kind == tokMinus, kind == tokNot, kind == tokHash:
			if chain++; chain > maxDepth {
				return tooDeep(tok.span())
			}
		}
		if kind.opens() {
			if level++; level == len(outer) {
				return tooManyLevels(tok.span())
			}
			outer[level] = chain
		}
		afterValue = kind.endsValue()
	}
	return nil
}

func tooManyLevels(span Span) *Problem {
	return problemf(span, "Lua allows %d levels of nesting, and each '..' of a chain is one; "+
		"move a part into a local, or join with table.concat", maxLevels)
}

func tooDeep(span Span) *Problem {
	return problemf(span, "this chain of operators, fields, calls or elseifs is longer than luagen's limit of %d; split it", maxDepth)
}

// kind returns the kind of token i, or tokEOF if there is none.
func (s *source) kind(i int) tokenKind {
	if i < 0 || i >= len(s.tokens) {
		return tokEOF
	}
	return s.tokens[i].kind
}

// word returns the text of token i, or "" if there is none.
func (s *source) word(i int) string {
	if s.kind(i) == tokEOF {
		return ""
	}
	return s.text[s.tokens[i].start:s.tokens[i].end]
}

// span returns the range from token first to token last.
func (s *source) span(first, last int) Span {
	return Span{int(s.tokens[first].start), int(s.tokens[last].end)}
}

// startsLine reports whether there is a line end between token i and the one before.
func (s *source) startsLine(i int) bool {
	if i == 0 {
		return true
	}
	gap := s.text[s.tokens[i-1].end:s.tokens[i].start]
	return gap != "" && lineLength(gap) < len(gap)
}
