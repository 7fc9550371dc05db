package check

import "github.com/luagen/luagen/internal/flow"

var operandTypeRule = &Rule{
	Name:    "operand-type",
	Summary: "An operator or a library function gets a value of the wrong type.",
	Levels:  "error",
	Explanation: "A list or a status reply cannot be concatenated or used in arithmetic, an integer reply has no length and no fields, " +
		"and a `for` loop needs `ipairs` to go over a list.",
	Wrong: `local oldest = redis.call('ZRANGE', KEYS[1], 0, 0)
return 'oldest: ' .. oldest
`,
	Right: `local oldest = redis.call('ZRANGE', KEYS[1], 0, 0)
return 'oldest: ' .. (oldest[1] or 'none')
`,
	run: checkOperandType,
}

func checkOperandType(p *pass) {
	for _, u := range p.Uses {
		v := u.Value
		// What matters of redis.pcall is the reply when it succeeds.
		kinds := v.Present()
		if replyOf(v) != nil && kinds != flow.Error {
			kinds &^= flow.Error
		}
		switch {
		case kinds == 0:
		case kinds&u.Needs == 0:
			d := p.report(fails, u.Node, "%s is %s, and %s raises an error on that", p.name(u.Node), describe(kinds), u.By).from(v.Origin)
			switch {
			case u.By == flow.Iterating:
				d.hint("write ipairs(%s)", p.code(u.Node))
			case v.Has(flow.Error) && u.By == flow.Indexing:
				d.hint("test type(%s) == 'table' first", p.code(u.Node))
			case kinds == flow.Status:
				d.hint("its text is %s.ok", p.code(u.Node))
			case kinds == flow.Table && v.Origin.Is(flow.FromReply):
				d.hint("take an element, or its length: #%s", p.code(u.Node))
			case kinds == flow.True && u.By == flow.Concatenation:
				d.hint("convert it: tostring(%s)", p.code(u.Node))
			}
		case kinds == flow.String && v.Spells == flow.Nil && u.By == flow.Arithmetic:
			p.report(fails, u.Node, "%s is text that is no number, and arithmetic raises an error on that", p.name(u.Node)).
				hint("strings are joined with ..").from(v.Origin)
		}
	}
}
