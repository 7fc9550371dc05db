package support

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/internal/redistest"
)

// fusedSources are run with KEYS[1] and KEYS[2], and with a number from 0 to 9 and a text in ARGV.
var fusedSources = map[string]string{
	"counter": incrementIfExistsScript.source,
	"replies": `
local replies = {true, false, 3.99, -3.99, '', 'a\0b', {}, {1, nil, 3}, {1, false, {2, {ok = 'FINE'}}}}
redis.call('rpush', KEYS[1], ARGV[2])
return replies[tonumber(ARGV[1])]`,
	"special replies": `
local replies = {{ok = 'OK'}, {a = 1}, cjson.null, type, {1, {err = 'inner'}}, {err = 7}, {double = 1.5}, {map = {a = 1}}, {set = {a = true}}}
return replies[tonumber(ARGV[1])], 'dropped'`,
	"no return": `redis.call('append', KEYS[1], ARGV[2]) -- and no line end`,
	"returned errors": `
redis.call('incr', KEYS[1])
local replies = {
  redis.error_reply('boom'), redis.error_reply('FULL up'), {err = 'two\nlines'}, {1, err = 'wins'},
  redis.pcall('lpop', KEYS[1]), {err = 'TRYAGAIN later'}, {err = 'NOSCRIPT here'}, {err = 'READONLY account'},
}
return replies[tonumber(ARGV[1])]`,
	"raised errors": `
local n = tonumber(ARGV[1])
local function deep()
  local reply = redis.call('lpop', KEYS[1])
  return reply
end
redis.call('incr', KEYS[1])
if n == 1 then error('boom') end
if n == 2 then error('FULL up', 0) end
if n == 3 then return deep() end
if n == 4 then return redis.call('incrby', KEYS[1], 'x') end
if n == 5 then return n .. {} end
if n == 6 then return undefined end
if n == 7 then redis.call('nosuchcommand') end
if n == 8 then assert(cjson.decode('{')) end
redis.call('incr', KEYS[2])`,
	"caught errors": `
local ok, e = pcall(function() error('inner') end)
if ARGV[1] < '5' then return {ok, e} end
return redis.error_reply(e)`,
	"changed inputs": `
local last = table.remove(ARGV)
ARGV[3], KEYS[3] = (ARGV[3] or '') .. 'x', (KEYS[3] or '') .. 'y'
local KEYS = KEYS
return {KEYS, ARGV, last, #KEYS, #ARGV}`,
	"assigned inputs": `
ARGV[1], KEYS[2] = ARGV[1] + 1, nil
return {ARGV[1], ARGV[2], KEYS[1], KEYS[2]}`,
	"grown inputs": `
ARGV[3] = (ARGV[3] or '') .. ARGV[1]
return ARGV[3]`,
	"returned inputs": `return ARGV[1] < '5' and KEYS or ARGV`,
	"own names": `
local script, keys, args, fail, replies, i = 1, 2, 3, 4, 5, 6
local function type() return 'mine' end
return {script, keys, args, fail, replies, i, type()}`,
	"old habits":      "redis.replicate_commands()\nreturn {#redis.call('time'), redis.call('incr', KEYS[1])}",
	"too big to fuse": fmt.Sprintf("local %[1]s\nreturn (function() return {KEYS[1], %[1]s} end)()", sixtyNames()),
}

// sixtyNames returns as many names as a function can have upvalues. Fusing would make KEYS one more.
func sixtyNames() string {
	names := make([]string, 60)
	for i := range names {
		names[i] = fmt.Sprint("v", i)
	}
	return strings.Join(names, ", ")
}

var fusedSources7 = map[string]string{
	"shebang":      "#!lua\nredis.call('incr', KEYS[1])\nif ARGV[1] < '5' then error('boom') end\nreturn 1",
	"no-writes":    "#!lua flags=no-writes\nif ARGV[1] < '5' then redis.call('del', KEYS[1]) end\nreturn ARGV[2]",
	"raised table": "\nif ARGV[1] < '5' then error(redis.error_reply('FULL up')) end\nreturn {big_number = ARGV[1]}",
}

func TestFusedCallsMatchSeparateCalls(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		for _, protocol := range []int{2, 3} {
			c := closing(t, redis.NewClient(&redis.Options{Addr: s.Addr, Protocol: protocol}))
			spy := spyOn(c)
			for name, source := range fusedSources {
				compareFused(t, c, spy, name, source)
			}
			if s.Major >= 7 {
				for name, source := range fusedSources7 {
					compareFused(t, c, spy, name, source)
				}
			}
		}
	})
}

func compareFused(t *testing.T, c *redis.Client, spy *spy, name, source string) {
	ctx, script := t.Context(), scriptOf(source)
	script.errors = map[string]error{"FULL": ErrSoldOut}
	script.readOnly = strings.Contains(source, "no-writes")
	wantOK(t, c.ScriptFlush(ctx).Err())
	wantOK(t, luaLoad(ctx, c, script))

	// observe returns all that can be seen of the calls once send has sent them.
	observe := func(send func([]*luaCall)) (seen []string) {
		wantOK(t, c.FlushAll(ctx).Err())
		wantOK(t, c.Set(ctx, "k0", 1, 0).Err())
		random := rand.New(rand.NewPCG(1, 2))
		key := func() string { return fmt.Sprint("k", random.IntN(5)) }
		var calls []*luaCall
		for i := range 100 {
			call := script.call(2, key(), key(), int64(random.IntN(10)), []byte{byte(i), 0xff})
			call.setCommand(false, script.readOnly)
			calls = append(calls, call)
		}
		spy.take()
		send(calls)
		for _, call := range calls {
			reply, err := luaResult(call, raw)
			seen = append(seen, fmt.Sprintf("%#v %T %v %v", reply, err, err, errors.Is(err, ErrSoldOut)))
		}
		for i := range 5 {
			seen = append(seen, c.Dump(ctx, fmt.Sprint("k", i)).Val())
		}
		return seen
	}
	want := observe(func(calls []*luaCall) {
		for _, call := range calls {
			call.send(ctx, c)
		}
	})
	got := observe(func(calls []*luaCall) {
		Coalesce(c).(*luaCoalescer).send(&luaFlight{calls: calls})
		for _, call := range calls {
			if call.state == luaNotRun {
				call.send(ctx, c)
			}
		}
	})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-separate +fused):\n%s", name, diff)
	}
	if sent := strings.Fields(spy.take()); (len(sent) == 2) == (name == "too big to fuse") {
		t.Errorf("%s: sent %d commands", name, len(sent))
	}
}

func TestWhichCallsAreFused(t *testing.T) {
	other, unfusable := scriptOf("return 1"), scriptOf("return 2")
	unfusable.fusable = false
	many := make([]any, luaMaxFusedParams+1)
	a := func(keys ...any) *luaCall { return scriptCount.call(len(keys), keys...) }
	standalone, cluster := Client(new(redis.Client)), Client(new(redis.ClusterClient))
	for _, test := range []struct {
		name   string
		client Client
		calls  []*luaCall
		want   []int
	}{
		{"by script", standalone, []*luaCall{a("x"), other.call(1, "x"), a("y")}, []int{2, 0}},
		{"by shape", standalone, []*luaCall{a("x"), a("x", "y"), scriptCount.call(1, "x", "y")}, []int{0, 0, 0}},
		{"unfusable", standalone, []*luaCall{unfusable.call(0), unfusable.call(0)}, []int{0, 0}},
		{"long", standalone, []*luaCall{other.call(0, many...), other.call(0, many...)}, []int{0, 0}},
		{"by hash tag", cluster, []*luaCall{a("{t}x"), a("x"), a("y{t}"), a("t"), a("{}x"), a("{t"), a("x")}, []int{3, 2, 0, 0}},
	} {
		var got []int
		for _, cmd := range Coalesce(test.client).(*luaCoalescer).fuse(t.Context(), test.calls) {
			got = append(got, len(cmd.members))
		}
		if !cmp.Equal(got, test.want) {
			t.Errorf("%s: got commands that fuse %v calls, want %v", test.name, got, test.want)
		}
	}
}
