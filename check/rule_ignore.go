package check

import (
	"slices"
	"strings"

	"github.com/luagen/luagen/internal/spell"
	"github.com/luagen/luagen/luaparse"
)

var ignoreRule = &Rule{
	Name:    "ignore",
	Summary: "A `luagen:ignore` comment is wrong or silences nothing.",
	Levels:  "warning",
	Explanation: "`-- luagen:ignore RULE reason` silences a rule on its own line, or on the next if it stands alone. " +
		"`-- luagen:ignore-file RULE reason` silences it in the whole file. Several rules are separated by commas. " +
		"In a Go file, `// luagen:ignore RULE reason` works on the line of a finding or above it.\n\n" +
		"The rules `syntax`, `header` and `ignore` cannot be silenced.",
	Wrong: `-- luagen:ignore undeclared-key this runs on a single server
return redis.call('INCR', KEYS[1])
`,
	Right: `-- luagen:ignore undeclared-key this runs on a single server
return redis.call('INCR', KEYS[1] .. ':hits')
`,
	run: checkIgnore,
}

func checkIgnore(p *pass) {
	p.applyGoDirectives()
	if !strings.Contains(p.script.Text, directivePrefix) {
		return
	}
	found := p.drafts
	for _, comment := range p.chunk.Comments {
		if d, ok := parseDirective(p.source(comment), "--"); ok {
			p.apply(d, comment, found)
		}
	}
}

const directivePrefix = "luagen:ignore"

// A directive is a luagen:ignore comment.
type directive struct {
	verb   string // "luagen:ignore" or "luagen:ignore-file", if it is spelt right
	rules  []string
	reason bool
	alone  bool // nothing stands before it
}

// parseDirective finds a directive that follows a comment marker in a line.
func parseDirective(line, marker string) (directive, bool) {
	before, _, found := strings.Cut(line, directivePrefix)
	lead := strings.TrimRight(before, " \t")
	if !found || !strings.HasSuffix(lead, marker) {
		return directive{}, false
	}
	words := strings.Fields(line[len(before):])
	d := directive{verb: words[0], reason: len(words) > 2, alone: strings.Trim(lead, " \t"+marker) == ""}
	if len(words) > 1 {
		d.rules = strings.Split(strings.TrimRight(words[1], ":"), ",")
	}
	return d, true
}

// apply silences the findings that a directive in a Lua comment covers, and reports what is wrong with it.
func (p *pass) apply(d directive, comment luaparse.Span, found []*draft) {
	wholeFile := d.verb == directivePrefix+"-file"
	switch {
	case d.verb != directivePrefix && !wholeFile:
		p.report(mayFail, comment, "%s is not a directive", d.verb).hint("write luagen:ignore or luagen:ignore-file")
		return
	case len(d.rules) == 0:
		p.report(mayFail, comment, "this directive names no rule").hint("write %s RULE reason", d.verb)
		return
	}

	file, lines := p.script.Locate(comment).File, p.coveredLine(comment)
	for _, rule := range d.rules {
		used := false
		for _, f := range found {
			covered := lines.Start <= f.span.Start && f.span.Start <= lines.End || wholeFile && (f.Location.File == file || f.span.Start < 0)
			if covered && f.Rule == rule {
				f.level, used = silent, true
			}
		}
		switch {
		case !slices.Contains(bodyRuleNames(), rule):
			near := p.report(mayFail, comment, "there is no rule %q that can be silenced", rule).hint("luagen explain lists the rules")
			if name := spell.Nearest(rule, slices.Values(bodyRuleNames())); name != "" {
				near.hint("did you mean %s?", name)
			}
		case !used && file == p.script.File && !p.script.Fragment: // a shared file may need it for another script
			p.report(mayFail, comment, "this directive silences nothing: %s is not reported here", rule).hint("remove it")
		}
	}
	if !d.reason {
		p.report(mayFail, comment, "this directive gives no reason").hint("say why after the rule's name")
	}
}

func bodyRuleNames() []string {
	names := make([]string, len(bodyRules))
	for i, rule := range bodyRules {
		names[i] = rule.Name
	}
	return names
}

// coveredLine returns the line that a directive is on or, if it stands alone, the next that has something else.
func (p *pass) coveredLine(comment luaparse.Span) luaparse.Span {
	start := strings.LastIndexByte(p.script.Text[:comment.Start], '\n') + 1
	for line := range strings.Lines(p.script.Text[start:]) {
		if d, ok := parseDirective(line, "--"); (!ok || !d.alone) && strings.TrimSpace(line) != "" {
			return luaparse.Span{Start: start, End: start + len(strings.TrimSuffix(line, "\n"))}
		}
		start += len(line)
	}
	return luaparse.Span{Start: start, End: start}
}

// applyGoDirectives silences the findings in Go files that have a directive on their line, or alone above it.
func (p *pass) applyGoDirectives() {
	for _, f := range p.drafts {
		file, line := f.Location.File, f.Location.Start.Line
		if !strings.HasSuffix(file.Path, ".go") {
			continue
		}
		for n := line; n >= max(line-1, 1); n-- {
			if d, ok := parseDirective(file.Line(n), "//"); ok && (n == line || d.alone) && slices.Contains(d.rules, f.Rule) {
				f.level = silent
			}
		}
	}
}
