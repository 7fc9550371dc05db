package check

import "github.com/luagen/luagen/internal/flow"

var unpackNotLastRule = &Rule{
	Name:    "unpack-not-last",
	Summary: "`unpack` is not last in its list, so it gives one value.",
	Levels:  "error",
	Explanation: "Lua spreads a call's results only in the last place of an argument list or a table constructor. " +
		"Anywhere else it keeps the first and silently drops the rest.",
	Wrong: `return redis.call('RPUSH', KEYS[1], unpack(ARGV), 'end')
`,
	Right: `redis.call('RPUSH', KEYS[1], unpack(ARGV))
return redis.call('RPUSH', KEYS[1], 'end')
`,
	run: checkUnpackNotLast,
}

func checkUnpackNotLast(p *pass) {
	for _, a := range p.Adjustments {
		if a.Effect == flow.Truncated && a.From.IsCall("unpack") {
			p.report(fails, a.Node, "only the first element is used: unpack spreads its values only in the last place of a list").
				hint("add what follows to the table, and unpack it last")
		}
	}
}
