package support

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/internal/redistest"
)

// A gate makes the calls of a coalescer wait, as if its server were busy.
type gate struct {
	*luaCoalescer
	lane *luaLane
}

func gateOf(c Client) gate {
	g := gate{Coalesce(c).(*luaCoalescer), &luaLane{flights: luaMaxFlights}}
	g.lanes[""] = g.lane
	return g
}

func (g gate) waiting() (calls int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, flight := range g.lane.waiting {
		calls += len(flight.calls)
	}
	return calls
}

// start returns, once the call is waiting, a function that awaits its error.
func (g gate) start(ctx context.Context, t *testing.T, call *luaCall) func() error {
	before, result := g.waiting(), make(chan error, 1)
	go func() { result <- luaRunNone(ctx, g.luaCoalescer, call) }()
	redistest.Await(t, "the call to wait", func() bool { return g.waiting() > before })
	return func() error { return <-result }
}

func (g gate) open() { g.fly(g.lane, g.land(g.lane, 0)) }

func TestCoalesceGivesEachCallerItsOwnReply(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		wantOwnReplies(t, "two shards", ringOf(t, s.Addr, s.Another(t).Addr))
		for name, open := range clientKinds {
			s.Do(t, "script", "flush")
			wantOwnReplies(t, name, open(t, s.Addr))
		}
	})
}

// wantOwnReplies has many callers, with keys in several slots, call several scripts through Coalesce.
func wantOwnReplies(t *testing.T, name string, c Client) {
	unfusable, readOnly := scriptOf(countSource+" "), scriptOf("return tonumber(redis.call('get', KEYS[1]))")
	unfusable.fusable, readOnly.readOnly = false, true
	fast, set := Coalesce(c), scriptOf("redis.call('set', KEYS[1], ARGV[1])")
	var wg sync.WaitGroup
	for caller := range int64(200) {
		wg.Go(func() {
			ctx, key := t.Context(), fmt.Sprintf("{%d}%s%d", caller%7, name, caller)
			if caller%2 == 0 {
				ctx = context.WithoutCancel(ctx)
			}
			start := 10 * caller
			if err := luaRunNone(ctx, fast, set.call(1, key, start)); err != nil {
				t.Error(err)
			}
			for i, script := range []*luaScript{scriptCount, unfusable, scriptCount, readOnly} {
				if n, err := luaRun(ctx, fast, script.call(1, key), asInt); n != start+int64(min(i+1, 3)) {
					t.Errorf("%s, call %d: got %v, %v", key, i, n, err)
				}
			}
		})
	}
	wg.Wait()
}

func TestCoalesceSendsAtOnceWhenIdle(t *testing.T) {
	c := redistest.StartAny(t).Client(t)
	fast, spy := Coalesce(c).(*luaCoalescer), spyOn(c)
	for range 2 * luaMaxFlights {
		wantOK(t, Touch(t.Context(), fast, "k"))
	}
	spy.want(t, "evalsha eval evalsha evalsha evalsha")
	if lane := fast.lanes[""]; lane.flights != 0 || lane.calls != 0 {
		t.Errorf("left behind: %+v", lane)
	}
}

func TestFlightsAreBounded(t *testing.T) {
	var lane luaLane
	for range luaMaxFlightCalls + 1 {
		lane.board(scriptCount.call(1, "k"), time.Time{})
	}
	for _, size := range []int{luaMaxFlightBytes / 2, luaMaxFlightBytes / 2, 2 * luaMaxFlightBytes, 1} {
		lane.board(scriptCount.call(1, "k", make([]byte, size)), time.Time{})
	}
	var got []int
	for _, flight := range lane.waiting {
		got = append(got, len(flight.calls))
	}
	if want := []int{luaMaxFlightCalls, 2, 1, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("got flights of %v calls, want %v", got, want)
	}
}

func TestFlightHasTheLatestDeadline(t *testing.T) {
	var lane luaLane
	soon, later := time.Now().Add(time.Hour), time.Now().Add(2*time.Hour)
	for i, step := range []struct{ deadline, want time.Time }{{soon, soon}, {later, later}, {soon, later}, {}, {deadline: soon}} {
		if got := lane.board(scriptCount.call(0), step.deadline).deadline; !got.Equal(step.want) {
			t.Errorf("after call %d: got %v, want %v", i, got, step.want)
		}
	}
}

func TestDeniedKeyAffectsOnlyItsCaller(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, g := t.Context(), gateOf(restricted(t, s, "+@all", "~allowed"))
		before := g.start(ctx, t, scriptCount.call(1, "allowed"))
		denied := g.start(ctx, t, scriptCount.call(1, "denied"))
		after := g.start(ctx, t, scriptCount.call(1, "allowed"))
		g.open()
		wantOK(t, before())
		wantError(t, denied(), false, "NOPERM")
		wantOK(t, after())
		wantRuns(t, s.Client(t), "allowed", 2)
	})
}

func TestCancellingAffectsOnlyItsCaller(t *testing.T) {
	c := redistest.Start(t).Client(t)
	flying, resume := make(chan bool), make(chan bool)
	c.AddHook(hook(func(cmd redis.Cmder) {
		if cmd.Name() == "evalsha" {
			flying <- true
			<-resume
		}
	}))
	g, script := gateOf(c), scriptOf("redis.call('incrby', KEYS[1], ARGV[1])")
	early, cancelEarly := context.WithCancel(t.Context())
	late, cancelLate := context.WithCancel(t.Context())
	buffer := []byte("1")
	waiting := g.start(early, t, script.call(1, "waiting", buffer))
	leaving := g.start(late, t, script.call(1, "leaving", buffer))
	staying := g.start(t.Context(), t, script.call(1, "staying", "1"))

	cancelEarly()
	wantError(t, waiting(), false, "context canceled")

	go g.open()
	<-flying
	cancelLate()
	err := leaving()
	wantError(t, err, true)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("%v does not wrap its cause", err)
	}
	buffer[0] = '9' // it is the caller's again
	close(resume)

	wantOK(t, staying())
	for key, want := range map[string]int64{"waiting": 0, "leaving": 1, "staying": 1} {
		wantRuns(t, c, key, want)
	}
}

func TestLostFusedReply(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, proxy, admin := t.Context(), s.Proxy(t), s.Client(t)
		idempotent := scriptOf(countSource + " ")
		idempotent.idempotent = true
		wantOK(t, luaLoad(ctx, admin, luaShape{scriptCount, 1, 0}.fusedScript(), luaShape{idempotent, 1, 0}.fusedScript()))
		g := gateOf(closing(t, redis.NewClient(&redis.Options{Addr: proxy.Addr})))
		var once, again []func() error
		for range 2 {
			once = append(once, g.start(ctx, t, scriptCount.call(1, "once")))
			again = append(again, g.start(ctx, t, idempotent.call(1, "again")))
		}
		proxy.Inject(redistest.CutReply)
		g.open()
		for i := range 2 {
			wantError(t, once[i](), true, "EOF")
			wantOK(t, again[i]())
		}
		wantRuns(t, admin, "once", 2)
		wantRuns(t, admin, "again", 4)
	})
}

func TestKilledFusedScript(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, admin := t.Context(), s.Client(t)
		wantOK(t, admin.ConfigSet(ctx, "lua-time-limit", "10").Err())
		g := gateOf(closing(t, redis.NewClient(&redis.Options{Addr: s.Addr, ReadTimeout: time.Minute})))
		endless := scriptOf("while true do end")
		results := []func() error{g.start(ctx, t, endless.call(0)), g.start(ctx, t, endless.call(0))}
		go g.open()
		redistest.Await(t, "the script", func() bool { return admin.ScriptKill(ctx).Err() == nil })
		for _, result := range results {
			if err := result(); !errors.Is(err, ErrOutcomeUnknown) || !strings.Contains(err.Error(), "killed") {
				t.Errorf("got %v", err)
			}
		}
	})
}
