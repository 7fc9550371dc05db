package luaparse

// A slab hands out values from arrays of batch elements, to save allocations.
type slab[T any] struct {
	free  []T
	batch int
}

func (s *slab[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		s.free = make([]T, max(n, s.batch))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) new(value T) *T {
	p := &s.take(1)[0]
	*p = value
	return p
}

// nodes holds a slab for each part of the tree that is common.
type nodes struct {
	names     slab[Name]
	strings   slab[String]
	numbers   slab[Number]
	indexes   slab[Index]
	calls     slab[Call]
	tables    slab[Table]
	unaries   slab[Unary]
	binaries  slab[Binary]
	parens    slab[Paren]
	blocks    slab[Block]
	locals    slab[Local]
	assigns   slab[Assign]
	ifs       slab[If]
	returns   slab[Return]
	nameLists slab[*Name]
	exprLists slab[Expr]
	stmtLists slab[Stmt]
}

// sizeSlabs sizes the slabs by what tokens are likely to need.
func (n *nodes) sizeSlabs(tokens []token) {
	var count [tokenKinds]int
	for _, tok := range tokens {
		count[tok.kind]++
	}
	n.names.batch = count[tokName] - count[tokDot]
	n.strings.batch = count[tokString] + count[tokDot]
	n.numbers.batch = count[tokNumber]
	n.indexes.batch = count[tokDot] + count[tokLeftBracket]
	n.calls.batch = count[tokLeftParen] - count[tokFunction]
	n.tables.batch = count[tokLeftBrace]
	n.unaries.batch = count[tokNot] + count[tokHash]
	n.binaries.batch = len(tokens) / 32
	n.parens.batch = count[tokLeftParen] / 16
	n.blocks.batch = 1 + count[tokEnd] + count[tokElse] + 2*count[tokElseif]
	n.locals.batch = count[tokLocal]
	n.assigns.batch = count[tokAssign] / 4
	n.ifs.batch = count[tokThen]
	n.returns.batch = count[tokReturn]
	n.nameLists.batch = count[tokLocal]
	n.exprLists.batch = len(tokens) / 8
	n.stmtLists.batch = len(tokens) / 16
}
