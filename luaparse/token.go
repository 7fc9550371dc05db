package luaparse

// A token is a word, literal or symbol of a script.
type token struct {
	kind       tokenKind
	start, end int32
}

func (t token) span() Span { return Span{int(t.start), int(t.end)} }

type tokenKind uint8

const (
	tokEOF     tokenKind = iota
	tokInvalid           // what Lua's scanner would refuse
	tokComment
	tokName
	tokNumber
	tokString

	tokAnd
	tokBreak
	tokDo
	tokElse
	tokElseif
	tokEnd
	tokFalse
	tokFor
	tokFunction
	tokIf
	tokIn
	tokLocal
	tokNil
	tokNot
	tokOr
	tokRepeat
	tokReturn
	tokThen
	tokTrue
	tokUntil
	tokWhile

	tokPlus
	tokMinus
	tokStar
	tokSlash
	tokPercent
	tokCaret
	tokHash
	tokAssign
	tokEqual
	tokNotEqual
	tokLess
	tokLessEqual
	tokGreater
	tokGreaterEqual
	tokLeftParen
	tokRightParen
	tokLeftBrace
	tokRightBrace
	tokLeftBracket
	tokRightBracket
	tokSemicolon
	tokColon
	tokComma
	tokDot
	tokConcat
	tokEllipsis

	tokenKinds
)

// spelling holds each keyword and symbol, and the shortest token of each other kind.
var spelling = [tokenKinds]string{
	tokInvalid: "?", tokName: "a", tokNumber: "1", tokString: "''",

	tokAnd: "and", tokBreak: "break", tokDo: "do", tokElse: "else", tokElseif: "elseif", tokEnd: "end",
	tokFalse: "false", tokFor: "for", tokFunction: "function", tokIf: "if", tokIn: "in", tokLocal: "local",
	tokNil: "nil", tokNot: "not", tokOr: "or", tokRepeat: "repeat", tokReturn: "return", tokThen: "then",
	tokTrue: "true", tokUntil: "until", tokWhile: "while",

	tokPlus: "+", tokMinus: "-", tokStar: "*", tokSlash: "/", tokPercent: "%", tokCaret: "^", tokHash: "#",
	tokEqual: "==", tokNotEqual: "~=", tokLess: "<", tokLessEqual: "<=", tokGreater: ">", tokGreaterEqual: ">=",
	tokAssign: "=", tokLeftParen: "(", tokRightParen: ")", tokLeftBrace: "{", tokRightBrace: "}",
	tokLeftBracket: "[", tokRightBracket: "]", tokSemicolon: ";", tokColon: ":", tokComma: ",",
	tokDot: ".", tokConcat: "..", tokEllipsis: "...",
}

// startingWith lists the keywords and symbols that begin with each byte.
// A symbol comes before any that is a prefix of it.
var startingWith = func() (kinds [256][]tokenKind) {
	for kind := tokEllipsis; kind >= tokAnd; kind-- {
		first := spelling[kind][0]
		kinds[first] = append(kinds[first], kind)
	}
	return kinds
}()

// closers holds what ends each bracket and block. A loop's block opens at its do.
var closers = [tokenKinds]tokenKind{
	tokLeftParen: tokRightParen, tokLeftBrace: tokRightBrace, tokLeftBracket: tokRightBracket,
	tokFunction: tokEnd, tokIf: tokEnd, tokDo: tokEnd, tokRepeat: tokUntil,
}

func (k tokenKind) isKeyword() bool { return tokAnd <= k && k <= tokWhile }

func (k tokenKind) opens() bool { return closers[k] != tokEOF }

func (k tokenKind) closes() bool {
	return k == tokRightParen || k == tokRightBrace || k == tokRightBracket || k == tokEnd || k == tokUntil
}

// endsValue reports whether an expression can end with a token of this kind.
func (k tokenKind) endsValue() bool {
	switch k {
	case tokName, tokNumber, tokString, tokNil, tokTrue, tokFalse, tokEllipsis, tokRightParen, tokRightBrace, tokRightBracket:
		return true
	default:
		return false
	}
}

// endsChain reports whether a token of this kind is neither an operator nor a value, but stands between expressions.
func (k tokenKind) endsChain() bool {
	if k.isKeyword() {
		return !k.endsValue() && k != tokAnd && k != tokOr && k != tokNot
	}
	return k == tokComma || k == tokSemicolon || k == tokAssign || k == tokEOF
}

// nesting returns by how much a token of this kind changes the number of open brackets and blocks.
func (k tokenKind) nesting() int {
	switch {
	case k.opens():
		return 1
	case k.closes():
		return -1
	}
	return 0
}
