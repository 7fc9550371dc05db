package check

import (
	"time"

	"github.com/luagen/luagen/internal/flow"
	"github.com/luagen/luagen/luaparse"
)

var rawDurationRule = &Rule{
	Name:        "raw-duration",
	Summary:     "Go code passes a `time.Duration` that the script takes for seconds or milliseconds.",
	Levels:      "error",
	Explanation: "go-redis sends a `time.Duration` as nanoseconds. One second, taken for seconds, is 31 years.",
	Wrong: `package limit

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

var touch = redis.NewScript("return redis.call('PEXPIRE', KEYS[1], ARGV[1])")

func Touch(ctx context.Context, c *redis.Client, key string, ttl time.Duration) error {
	return touch.Run(ctx, c, []string{key}, ttl).Err()
}
`,
	Right: `package limit

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

var touch = redis.NewScript("return redis.call('PEXPIRE', KEYS[1], ARGV[1])")

func Touch(ctx context.Context, c *redis.Client, key string, ttl time.Duration) error {
	return touch.Run(ctx, c, []string{key}, ttl.Milliseconds()).Err()
}
`,
	Language: "go",
	run:      checkRawDuration,
}

func checkRawDuration(p *pass) {
	for _, caller := range p.callers {
		for index, at := range caller.Durations {
			if unit, use := p.unitOfArgument(index); unit > time.Nanosecond {
				method := map[time.Duration]string{time.Second: "int64(d.Seconds())", time.Millisecond: "d.Milliseconds()", time.Microsecond: "d.Microseconds()"}
				p.reportAt(fails, at, "go-redis sends this as nanoseconds, but the script uses %s as %s", inputName(flow.FromArgv, index), unitName(unit)).
					hint("pass %s", method[unit]).note(use, "it is used here")
			}
		}
	}
}

// unitOfArgument returns the unit in which the script uses ARGV[index], and where.
func (p *pass) unitOfArgument(index int) (time.Duration, luaparse.Node) {
	is := func(v *flow.Value) bool { return v.Origin.Is(flow.FromArgv) && v.Origin.Index == index }
	for _, c := range p.Commands {
		for i, arg := range c.Args {
			if param := c.Param(i); param != nil && param.Unit != 0 && is(arg.Value) {
				return param.Unit, arg.Node
			}
		}
	}
	for _, o := range p.Operations {
		for _, s := range sides(o) {
			op := o.Node.Op
			if is(s.value) && s.other.Time.Unit != 0 && (op == luaparse.Plus || op == luaparse.Minus || isOrdering(op)) {
				return s.other.Time.Unit, s.node
			}
		}
	}
	return 0, nil
}
