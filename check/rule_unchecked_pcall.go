package check

import (
	"github.com/luagen/luagen/internal/flow"
	"github.com/luagen/luagen/luaparse"
)

var uncheckedPcallRule = &Rule{
	Name:    "unchecked-pcall",
	Summary: "The error that `redis.pcall` can return is not looked at.",
	Levels:  "error, warning or strict",
	Explanation: "`redis.pcall` returns one value: the reply, or a table with an `err` field. That table is true, " +
		"and there is no second result as there is from Lua's `pcall`. " +
		"Ignoring the result altogether is reported only under `--strict`.",
	Wrong: `if redis.pcall('INCRBY', KEYS[1], ARGV[1]) then
  return 'counted'
end
return 'failed'
`,
	Right: `local reply = redis.pcall('INCRBY', KEYS[1], ARGV[1])
if type(reply) == 'table' and reply.err then
  return 'failed'
end
return 'counted'
`,
	run: checkUncheckedPcall,
}

func checkUncheckedPcall(p *pass) {
	const hint = "test type(reply) == 'table' and reply.err"
	unchecked := func(v *flow.Value) bool {
		return v.Has(flow.Error) && replyOf(v) != nil && !p.examined(v.Origin, typeChecked)
	}
	for _, t := range p.Tests {
		if unchecked(t.Value) {
			p.report(mayFail, t.Node, "this is also true when %s fails: redis.pcall then returns an error table", replyOf(t.Value).Name()).
				hint(hint).from(t.Value.Origin)
		}
	}
	for _, u := range p.Uses {
		if v := u.Value; unchecked(v) && u.Needs&flow.Error == 0 {
			p.report(mayFail, u.Node, "%s is an error table when %s fails, and %s then raises another error", p.name(u.Node), replyOf(v).Name(), u.By).
				hint(hint).from(v.Origin)
		}
	}
	for _, c := range p.Commands {
		for _, arg := range c.Args {
			if v := arg.Value; unchecked(v) {
				p.report(mayFail, arg.Node, "%s is an error table when %s fails, and %s refuses a table", p.name(arg.Node), replyOf(v).Name(), c.Name()).
					hint(hint).from(v.Origin)
			}
		}
	}
	for _, a := range p.Adjustments {
		name, isName := a.Node.(*luaparse.Name)
		switch {
		case !a.From.Is(flow.FromReply):
		case a.Effect == flow.Padded && isName && name.Var != nil && name.Var.Reads > 0 && !name.Var.Reassigned:
			p.report(fails, name, "%s is always nil: redis.call and redis.pcall return one value", name.Name).
				hint("keep one result and " + hint).from(a.From)
		case a.Effect == flow.Discarded && a.First.Has(flow.Error):
			p.report(risky, a.Node, "a failure of %s goes unnoticed", a.From.Command.Name()).hint("use redis.call, or look at the result")
		}
	}
}
