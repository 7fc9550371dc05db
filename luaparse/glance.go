package luaparse

// content is what a script's code amounts to.
type content int

const (
	nothing     content = iota
	values              // it only sets variables
	definitions         // it only sets variables, and defines at least one function
	statements          // it does something
)

// glance tells what text holds from its outermost tokens. For most scripts the first few lines are enough.
func glance(text string) content {
	found, depth := nothing, 0
	var before tokenKind
	for scanner := newScanner(text); ; {
		kind := scanner.next().kind
		switch {
		case kind == tokEOF:
			return found
		case kind == tokComment:
			continue
		case kind == tokFunction:
			found = definitions
		case depth > 0:
		case kind == tokReturn, kind == tokInvalid, kind.opens() && kind.isKeyword(),
			before == tokName && (kind == tokLeftParen || kind == tokLeftBrace || kind == tokString):
			return statements
		}
		found, depth, before = max(found, values), depth+kind.nesting(), kind
	}
}
