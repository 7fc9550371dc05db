package check

import (
	"strings"
	"time"

	"github.com/luagen/luagen/internal/flow"
	"github.com/luagen/luagen/internal/goname"
	"github.com/luagen/luagen/luaparse"
)

var timeUnitRule = &Rule{
	Name:    "time-unit",
	Summary: "A time is used in another unit, or a Unix time as a duration.",
	Levels:  "error; warning if only a name or another use shows the unit",
	Explanation: "Units are known from TIME, TTL and PTTL, from `duration` and `time` in the header, and through multiplying " +
		"and dividing by 1000. A mistake makes a key live 1000 times too long, or vanish at once.",
	Wrong: `-- @key session
-- @arg ttl duration(s)
-- @returns bool
return redis.call('PEXPIRE', KEYS[1], ARGV[1])
`,
	Right: `-- @key session
-- @arg ttl duration(ms)
-- @returns bool
return redis.call('PEXPIRE', KEYS[1], ARGV[1])
`,
	run: checkTimeUnit,
}

func checkTimeUnit(p *pass) {
	type use struct {
		unit time.Duration
		node luaparse.Node
	}
	firstUses := map[int]use{} // of each undeclared argument
	for _, c := range p.Commands {
		for i, arg := range c.Args {
			param, v := c.Param(i), arg.Value
			if param == nil || param.Unit == 0 {
				continue
			}
			if clash := timeClash(v.Time, param.Unit, param.Instant); clash != "" {
				p.report(fails, arg.Node, "%s is %s, but %s takes %s", p.name(arg.Node), clash, c.Name(), timeName(param.Unit, param.Instant)).
					hint("%s", timeHint(v, param.Unit)).from(v.Origin)
			}
			if v.Time.Unit != 0 {
				continue
			}
			if unit := unitInName(arg.Node); unit != 0 && unit != param.Unit {
				p.report(mayFail, arg.Node, "by its name %s is in %s, but %s takes %s", p.name(arg.Node), unitName(unit), c.Name(), unitName(param.Unit)).
					hint("convert it, or use the command for %s", unitName(unit))
			}
			if !v.Origin.Is(flow.FromArgv) || v.Origin.Index == 0 {
				continue
			}
			if first, ok := firstUses[v.Origin.Index]; !ok {
				firstUses[v.Origin.Index] = use{param.Unit, arg.Node}
			} else if first.unit != param.Unit && !p.inOtherBranch(first.node, arg.Node) {
				p.report(mayFail, arg.Node, "%s takes %s in %s, but it is also used as %s", c.Name(), p.name(arg.Node), unitName(param.Unit), unitName(first.unit)).
					hint("use one unit").note(first.node, "it is in %s here", unitName(first.unit))
			}
		}
	}

	for _, o := range p.Operations {
		a, b, op := o.Left.Time, o.Right.Time, o.Node.Op
		if a.Unit != 0 && b.Unit != 0 && a.Unit != b.Unit && (op == luaparse.Plus || op == luaparse.Minus || isOrdering(op)) {
			p.report(fails, o.Node, "this mixes %s with %s", unitName(a.Unit), unitName(b.Unit)).
				hint("convert one side").from(o.Left.Origin).from(o.Right.Origin)
		}
	}
}

// timeClash says what a time is, if that is not the wanted unit and form.
func timeClash(t flow.Time, unit time.Duration, instant bool) string {
	switch {
	case t.Unit == 0:
		return ""
	case t.Form == flow.Instant && !instant, t.Form == flow.Duration && instant:
		return timeName(t.Unit, !instant)
	case t.Unit != unit:
		return "in " + unitName(t.Unit)
	}
	return ""
}

func timeName(unit time.Duration, instant bool) string {
	if instant {
		return "a Unix time in " + unitName(unit)
	}
	return "a duration in " + unitName(unit)
}

func timeHint(v *flow.Value, unit time.Duration) string {
	switch {
	case v.Time.Unit == unit:
		return "EXPIRE and PX take a duration; EXPIREAT and PXAT take a Unix time"
	case declaredType(v) != nil:
		return "declare it in " + unitName(unit)
	}
	return "convert it, or use the command for " + unitName(v.Time.Unit)
}

// unitInName returns the unit that ends the name of a variable, as in ttl_ms or ttlSeconds.
func unitInName(e luaparse.Expr) time.Duration {
	name, ok := e.(*luaparse.Name)
	if !ok {
		return 0
	}
	words := goname.Snake(name.Name)
	switch words[strings.LastIndex(words, "_")+1:] {
	case "ms", "millis", "milliseconds", "msec":
		return time.Millisecond
	case "sec", "secs", "seconds":
		return time.Second
	}
	return 0
}

// inOtherBranch reports whether a lies under a condition that b does not, so that the two may never both run.
func (p *pass) inOtherBranch(a, b luaparse.Node) bool {
	for _, n := range p.ancestors(a) {
		if _, ok := n.(*luaparse.Block); ok {
			return !n.Range().Contains(b.Range())
		}
	}
	return false
}
