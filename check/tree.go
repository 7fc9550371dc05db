package check

import (
	"slices"
	"sort"

	"github.com/luagen/luagen/luaparse"
)

// ancestors returns the nodes around node, innermost first, without parentheses.
func (p *pass) ancestors(node luaparse.Node) []luaparse.Node {
	var path []luaparse.Node
	var visit func(n luaparse.Node) bool
	visit = func(n luaparse.Node) bool {
		if n == node || !n.Range().Contains(node.Range()) {
			return false
		}
		if _, isParen := n.(*luaparse.Paren); !isParen {
			path = append(path, n)
		}
		block, ok := n.(*luaparse.Block)
		if !ok {
			return true
		}
		i := sort.Search(len(block.Stmts), func(i int) bool { return block.Stmts[i].Range().End >= node.Range().End })
		if i < len(block.Stmts) {
			luaparse.Walk(block.Stmts[i], visit)
		}
		return false
	}
	luaparse.Walk(p.chunk.Body, visit)
	slices.Reverse(path)
	return path
}

func (p *pass) parent(node luaparse.Node) luaparse.Node {
	if path := p.ancestors(node); len(path) > 0 {
		return path[0]
	}
	return nil
}

// condition returns the whole expression of and, or and not that node is a term of, and what that stands in.
func (p *pass) condition(node luaparse.Expr) (whole luaparse.Expr, owner luaparse.Node) {
	whole = node
	for _, owner = range p.ancestors(node) {
		if !isLogic(owner) {
			break
		}
		whole = owner.(luaparse.Expr)
	}
	return whole, owner
}

// isLogic reports whether n is an and, an or, or a not.
func isLogic(n luaparse.Node) bool {
	switch n := n.(type) {
	case *luaparse.Unary:
		return n.Op == luaparse.Not
	case *luaparse.Binary:
		return n.Op == luaparse.And || n.Op == luaparse.Or
	}
	return false
}

// mentions returns the other places in the condition around term where subject is written.
func (p *pass) mentions(term, subject luaparse.Expr) []luaparse.Expr {
	whole, _ := p.condition(term)
	var others []luaparse.Expr
	luaparse.Walk(whole, func(n luaparse.Node) bool {
		if e, ok := n.(luaparse.Expr); ok && n != term && p.source(n) == p.source(subject) {
			others = append(others, e)
			return false
		}
		return n != term
	})
	return others
}

func unparen(e luaparse.Expr) luaparse.Expr {
	for {
		paren, ok := e.(*luaparse.Paren)
		if !ok {
			return e
		}
		e = paren.Inner
	}
}

func isEquality(op luaparse.Op) bool { return op == luaparse.Equal || op == luaparse.NotEqual }

func isOrdering(op luaparse.Op) bool {
	return op == luaparse.Less || op == luaparse.LessEqual || op == luaparse.Greater || op == luaparse.GreaterEqual
}

func isNil(e luaparse.Expr) bool {
	_, ok := e.(*luaparse.Nil)
	return ok
}

func isFalse(e luaparse.Expr) bool {
	b, ok := e.(*luaparse.Bool)
	return ok && !b.Value
}

func isGlobal(e luaparse.Expr, name string) bool {
	n, ok := e.(*luaparse.Name)
	return ok && n.Var == nil && n.Name == name
}

// isFragment reports whether the script only defines functions, so that it must be meant for including.
func (p *pass) isFragment() bool {
	defines := false
	for _, s := range p.chunk.Body.Stmts {
		switch s := s.(type) {
		case *luaparse.LocalFunction:
			defines = true
		case *luaparse.Local:
			for _, v := range s.Values {
				switch v.(type) {
				case *luaparse.Call:
					return false
				case *luaparse.Function:
					defines = true
				}
			}
		default:
			return false
		}
	}
	return defines
}
