package check

import (
	"slices"

	"github.com/luagen/luagen/internal/flow"
	"github.com/luagen/luagen/luaparse"
)

var nilInArrayRule = &Rule{
	Name:        "nil-in-array",
	Summary:     "A returned list ends at its first `nil`.",
	Levels:      "error if it always does; else warning or strict",
	Explanation: "Redis stops reading a table at the first `nil`, so all that follows is lost. `false` keeps its place and arrives as a null.",
	Wrong: `return {tonumber(redis.call('GET', KEYS[1])), redis.call('TTL', KEYS[1])}
`,
	Right: `return {tonumber(redis.call('GET', KEYS[1])) or false, redis.call('TTL', KEYS[1])}
`,
	run: checkNilInArray,
}

func checkNilInArray(p *pass) {
	p.eachReturned(func(node luaparse.Node, v *flow.Value) {
		t := v.Array()
		if t == nil {
			return
		}
		for i, item := range t.Items {
			if !item.Has(flow.Nil) || !slices.ContainsFunc(t.Items[i+1:], func(later *flow.Value) bool { return later.Kinds != flow.Nil }) {
				continue
			}
			at := itemNode(node, i)
			const lost = "so the reply ends before it and all that follows is lost"
			if item.Kinds == flow.Nil {
				d := p.report(fails, at, "element %d is nil, "+lost, i+1).hint("use false, which arrives as a null")
				if _, literal := at.(*luaparse.Nil); literal {
					d.replace(at.Range(), "false")
				}
			} else if cause := item.Absent; cause != nil && cause.Kind&flow.Nil != 0 {
				p.report(levelOf(cause), at, "element %d %s, "+lost, i+1, canBeAbsent(cause)).hint("add: or false").from(cause.Origin)
			}
		}
	})
}
