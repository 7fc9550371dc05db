package luaparse

import "strings"

// strayTags reports the tags that were meant for the header, but stand below the first statement.
// Of a tag that the header has too, the header's counts, and the other is only a comment.
func (r *headerReader) strayTags() {
	text := r.script.Text
	for _, c := range laterTags(text, r.parts) {
		if r.isMissed(&c) {
			r.script.report(problemf(c.tagSpan, "@%s is not read here: move it into the header, above the first statement", c.tag))
		}
	}
}

// isMissed reports whether c is a declaration, and not prose, that would add to the header.
func (r *headerReader) isMissed(c *comment) bool {
	text := r.script.Text
	at := c.arguments(text)
	word, _ := at.word()
	declares := isHeader(text, []comment{*c})
	switch c.tag {
	case "key", "arg":
		return declares && !r.seen[c.tag+"s"] && !r.seen[c.tag+" "+word]
	case "keys", "args":
		return declares && !r.seen[c.tag] && !r.seen[strings.TrimSuffix(c.tag, "s")]
	case "returns", "readonly", "idempotent":
		return declares && !r.seen[c.tag]
	case "name":
		return word != "" && at.atEnd() && !r.seen[c.tag]
	case "error":
		return word != strings.ToLower(word) && word == strings.ToUpper(word) && !r.seen[c.tag+" "+word]
	case "type":
		return declares && !c.luaLS && r.byName[word] == nil
	}
	return false
}

// laterTags returns the tags at the top level of a file below its first statement, except
// those that document a function. A first statement "do end" makes all of them plain comments.
func laterTags(text string, parts []Span) []comment {
	var tags []comment
	settled := 0 // tags that no function follows
	tokens, depth, last := 0, 0, strings.LastIndexByte(text, '@')
	var before tokenKind
	for _, part := range parts {
		scanner := scanner{text[:part.End], max(part.Start, len(shebangLine(text)))}
		for tok := scanner.next(); tok.kind != tokEOF; tok = scanner.next() {
			switch {
			case int(tok.start) > last && settled == len(tags):
				return tags
			case tok.kind == tokComment:
				if c, _ := lineComment(text, tok.span()); c.tag != "" && tokens > 0 && depth == 0 {
					tags = append(tags, c)
				}
				continue
			case tokens == 1 && before == tokDo && tok.kind == tokEnd:
				return nil
			case tok.kind == tokFunction:
				tags = tags[:settled]
			case tok.kind != tokLocal && tok.kind != tokName && tok.kind != tokAssign && tok.kind != tokDot:
				settled = len(tags)
			}
			tokens, depth, before = tokens+1, depth+tok.kind.nesting(), tok.kind
		}
	}
	return tags
}
