package luaparse

import "slices"

// A syntaxError is the token at which the grammar gave up. The cause is often a little earlier.
type syntaxError struct {
	*source
	at       int
	notACall bool  // the tokens before it are an expression where a statement should be
	open     []int // the brackets and blocks that are open there, innermost last
	suspect  int   // the first block whose end is indented less than its beginning, or -1
}

// explain names the cause of a syntax error at token at.
func (s *source) explain(at int, notACall bool) *Problem {
	e := &syntaxError{source: s, at: at, notACall: notACall, suspect: -1}
	e.matchBrackets()
	for _, cause := range []func() *Problem{
		e.foreignSymbol, e.invalidToken, e.oddQuotes, e.foreignWord, e.misplacedAssign, e.incomplete,
		e.unfinishedHead, e.notAStatement, e.unbalanced, e.afterLastStatement, e.missingSeparator,
	} {
		if problem := cause(); problem != nil {
			return problem
		}
	}
	return problemf(e.span(at, at), "%s cannot stand here", e.describe(at))
}

func (e *syntaxError) matchBrackets() {
	var indents []int
	indent := 0
	for i, tok := range e.tokens[:e.at] {
		if e.startsLine(i) {
			indent = int(tok.start) - lineStart(e.text, int(tok.start))
		}
		if last := len(e.open) - 1; tok.kind.opens() {
			e.open, indents = append(e.open, i), append(indents, indent)
		} else if tok.kind.closes() && last >= 0 {
			if tok.kind == tokEnd && e.suspect < 0 && indent < indents[last] {
				e.suspect = e.open[last]
			}
			e.open, indents = e.open[:last], indents[:last]
		}
	}
}

// innermost returns the token that opened the innermost bracket or block, or -1.
func (e *syntaxError) innermost() int {
	if len(e.open) == 0 {
		return -1
	}
	return e.open[len(e.open)-1]
}

// describe returns token i as a message names it.
func (e *syntaxError) describe(i int) string {
	switch e.kind(i) {
	case tokEOF:
		return "the end of the script"
	case tokString:
		return "a string"
	default:
		return quote(e.word(i))
	}
}

func (e *syntaxError) firstOnLine(i int) int {
	for !e.startsLine(i) {
		i--
	}
	return i
}

// head returns the if, elseif, while, until or for whose condition or range holds the error, or -1.
func (e *syntaxError) head() int {
	for i := e.at - 1; i >= 0; i-- {
		switch kind := e.kind(i); {
		case kind == tokIf, kind == tokElseif, kind == tokWhile, kind == tokUntil, kind == tokFor:
			return i
		case kind.isKeyword() && kind.endsChain() && kind != tokIn:
			return -1
		}
	}
	return -1
}

func (e *syntaxError) misplacedAssign() *Problem {
	span, head := e.span(e.at, e.at), e.head()
	switch kind := e.kind(e.at); {
	case kind == tokEqual && e.notACall:
		return problemf(span, "'==' compares; write '=' to assign")
	case kind == tokColon && e.kind(e.innermost()) == tokLeftBrace:
		return problemf(span, "a field of a table is written name = value or ['name'] = value, not with ':'")
	case kind != tokAssign || !e.kind(e.at-1).endsValue():
		return nil
	case e.kind(e.innermost()) == tokLeftBrace:
		return problemf(e.span(e.at-1, e.at), "a table's key that is not a plain name needs brackets: [key] = value")
	case head >= 0 && e.kind(head) != tokFor && (e.kind(head) != tokUntil || e.firstOnLine(e.at) <= head):
		return problemf(span, "'=' assigns, and cannot stand in a condition; write '==' to compare")
	}
	return problemf(span, "'=' assigns only in a statement of its own, to a variable or a field; write '==' to compare")
}

// incomplete looks for a token that lacks what must follow it.
func (e *syntaxError) incomplete() *Problem {
	before, kind := e.kind(e.at-1), e.kind(e.at)
	needsName := before == tokDot || before == tokColon || before == tokLocal || before == tokFor || before == tokFunction
	switch {
	case before == tokColon && e.kind(e.innermost()) == tokLeftBrace && kind != tokName:
		return problemf(e.span(e.at-1, e.at-1), "a field of a table is written name = value or ['name'] = value, not with ':'")
	case kind.isKeyword() && !e.startsLine(e.at) && (needsName || e.kind(e.at+1) == tokAssign):
		return problemf(e.span(e.at, e.at), "'%s' is a keyword and cannot be a name; choose another, or write ['%[1]s'] for a field", e.word(e.at))
	case before == tokFor && kind == tokLeftParen:
		return problemf(e.span(e.at, e.at), "a Lua loop has no parentheses; write 'for i = 1, n do' or 'for i, v in ipairs(list) do'")
	case before == tokDot && kind == tokString:
		return problemf(e.span(e.at-1, e.at-1), "'.' needs a field's name after it; write '..' to join strings")
	case needsName:
		return problemf(e.span(e.at-1, e.at-1), "'%s' needs a name after it, not %s", e.word(e.at-1), e.describe(e.at))
	case e.kind(e.at-2) == tokColon && before == tokName:
		return problemf(e.span(e.at-2, e.at-1), "%s calls a method and needs arguments in parentheses; write '.' to read a field", quote(":"+e.word(e.at-1)))
	case kind == tokLeftBracket && !before.endsValue():
		return problemf(e.span(e.at, e.at), "a list is written in braces: {1, 2, 3}")
	case before == tokComma && kind == tokRightParen:
		return problemf(e.span(e.at-1, e.at-1), "Lua allows no ',' before ')'; remove it")
	case tokPlus <= before && before <= tokGreaterEqual, before == tokConcat, before == tokComma && kind != tokEOF,
		before == tokLeftBracket, before == tokLeftParen && kind == tokComma,
		before == tokAnd, before == tokOr, before == tokNot, before == tokIn, e.head() == e.at-1 && e.at > 0:
		return problemf(e.span(e.at-1, e.at-1), "'%s' needs a value after it, not %s", e.word(e.at-1), e.describe(e.at))
	case kind == tokHash && e.startsLine(e.at):
		return problemf(e.span(e.at, e.at), "'#' gives a length; a comment begins with '--'")
	case (kind == tokColon || kind == tokDot || kind == tokLeftBracket) && (before == tokString || before == tokRightBrace):
		return problemf(e.span(e.at, e.at), "a literal needs parentheses before '%s', as in ('%%d'):format(n)", e.word(e.at))
	}
	return nil
}

// unfinishedHead looks for a missing then or do.
func (e *syntaxError) unfinishedHead() *Problem {
	head := e.head()
	if head < 0 || e.kind(head) == tokUntil || e.innermost() > head {
		return nil
	}
	switch kind := e.kind(head); {
	case kind == tokFor && (e.kind(e.at) == tokDo || e.at == head+2):
		return problemf(e.span(head, e.at-1), "a loop is written 'for i = first, last do' or 'for i, v in ipairs(list) do'")
	case e.kind(e.at) == tokRightParen:
		return nil
	case kind == tokFor, kind == tokWhile:
		return problemf(e.span(head, e.at-1), "this '%s' needs 'do' before %s", e.word(head), e.describe(e.at))
	default:
		return problemf(e.span(head, e.at-1), "this '%s' needs 'then' before %s", e.word(head), e.describe(e.at))
	}
}

func (e *syntaxError) notAStatement() *Problem {
	if !e.notACall {
		return nil
	}
	return problemf(e.span(e.at-1, e.at-1), "a value alone is not a statement; call it, assign it with '=', or return it")
}

// unbalanced looks for a bracket or block that is never closed, or never opened.
func (e *syntaxError) unbalanced() *Problem {
	kind, open := e.kind(e.at), e.innermost()
	closer := closers[e.kind(open)]
	inBrackets := open >= 0 && !closer.isKeyword()
	switch {
	case kind == tokElse || kind == tokElseif:
		if open < 0 || e.kind(open) == tokIf {
			return problemf(e.span(e.at, e.at), "this '%s' has no 'if' to belong to; look for an 'end' or an 'else' too many above it", e.word(e.at))
		}
	case kind.closes() && (open < 0 || !kind.isKeyword() && !e.isOpen(kind)):
		return problemf(e.span(e.at, e.at), "this '%s' closes nothing; remove it, or add what it should close", e.word(e.at))
	case open < 0, kind == closer:
		return nil
	case kind == tokEOF, kind.closes():
	case !inBrackets, !kind.isKeyword() && e.closedLater(open):
		return nil
	}
	if closer == tokEnd && e.suspect > open {
		open = e.suspect
	}
	if closer == tokEnd {
		for i := open; i < e.at; i++ {
			if e.kind(i) == tokIf && e.kind(i-1) == tokElse && !e.startsLine(i) && e.suspect < 0 {
				return problemf(e.span(i-1, i), "'else if' opens a second 'if' that needs its own 'end'; write 'elseif'")
			}
		}
	}
	return problemf(e.span(open, open), "this '%s' is not closed: '%s' is missing before %s", e.word(open), spelling[closer], e.describe(e.at))
}

// isOpen reports whether anything that is open ends with closer.
func (e *syntaxError) isOpen(closer tokenKind) bool {
	return slices.ContainsFunc(e.open, func(i int) bool { return closers[e.kind(i)] == closer })
}

// closedLater reports whether the bracket at token open has a partner after the error.
func (e *syntaxError) closedLater(open int) bool {
	depth := 1
	for _, tok := range e.tokens[e.at:] {
		if tok.kind == e.kind(open) {
			depth++
		} else if tok.kind == closers[e.kind(open)] {
			if depth--; depth == 0 {
				return true
			}
		}
	}
	return false
}

// afterLastStatement looks for a statement after return or break.
func (e *syntaxError) afterLastStatement() *Problem {
	depth := 0
	for i := e.at - 1; i >= 0 && depth >= 0; i-- {
		switch kind := e.kind(i); {
		case kind.closes():
			depth++
		case kind.opens():
			depth--
		case depth > 0:
		case kind == tokElse, kind == tokElseif:
			return nil
		case kind == tokBreak, kind == tokReturn && (e.startsLine(e.at) || e.kind(e.at).isKeyword() || e.kind(e.at-1) == tokSemicolon):
			return problemf(e.span(i, i), "'%s' must be the last statement of its block, but %s follows; "+
				"remove what follows, or write 'do %[1]s end'", e.word(i), e.describe(e.at))
		}
	}
	return nil
}

func (e *syntaxError) missingSeparator() *Problem {
	kind := e.kind(e.at)
	switch {
	case kind == tokLeftBrace && e.kind(e.innermost()) == tokFunction:
		return problemf(e.span(e.at, e.at), "a Lua function has no braces; close it with 'end'")
	case e.kind(e.at-1).endsValue() && kind.endsValue() && !kind.closes():
		return problemf(e.span(e.at, e.at), "a ',' or an operator such as '..' is missing before %s", e.describe(e.at))
	}
	return nil
}
