package support

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/internal/redistest"
)

func TestEveryKindOfClient(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		try := func(t *testing.T, c Client) {
			ctx := t.Context()
			s.Do(t, "flushall")
			s.Do(t, "script", "flush")
			if n, ok, err := IncrementIfExists(ctx, c, "k", 5); n != 0 || ok || err != nil {
				t.Errorf("on a missing key: got %v, %v, %v", n, ok, err)
			}
			wantOK(t, Touch(ctx, c, "k"))
			if n, ok, err := IncrementIfExists(ctx, c, "k", 5); n != 6 || !ok || err != nil {
				t.Errorf("got %v, %v, %v, want 6", n, ok, err)
			}
			for _, b := range []*Batch{NewBatch(c), NewTxBatch(c)} {
				s.Do(t, "script", "flush")
				b.Touch("k")
				b.IncrementIfExists("k", 1)
				last := b.IncrementIfExists("k", 1)
				wantOK(t, b.Exec(ctx))
				if n, _, err := last.Result(); n != 3 {
					t.Errorf("in a batch: got %v, %v, want 3", n, err)
				}
			}
			wantOK(t, LoadScripts(ctx, c))
			wantLoaded(t, s)
		}
		for name, open := range clientKinds {
			t.Run(name, func(t *testing.T) { try(t, open(t, s.Addr)) })
		}
		t.Run("Conn", func(t *testing.T) { try(t, closing(t, s.Client(t).Conn())) })
		t.Run("Tx", func(t *testing.T) {
			wantOK(t, s.Client(t).Watch(t.Context(), func(tx *redis.Tx) error { try(t, tx); return nil }))
		})
		t.Run("Universal", func(t *testing.T) {
			try(t, closing(t, redis.NewUniversalClient(&redis.UniversalOptions{Addrs: []string{s.Addr}})))
		})
	})
}

func holds(t *testing.T, s *redistest.Server, script *luaScript) bool {
	return fmt.Sprint(s.Do(t, "script", "exists", script.sha)) == "[1]"
}

func wantLoaded(t *testing.T, servers ...*redistest.Server) {
	t.Helper()
	for _, s := range servers {
		if !holds(t, s, reserveScript) || !holds(t, s, touchScript) {
			t.Errorf("%s lacks a script", s.Addr)
		}
	}
}

func TestPipelineIsNoClient(t *testing.T) {
	for _, pipe := range []reflect.Type{reflect.TypeFor[redis.Pipeliner](), reflect.TypeFor[*redis.Pipeline]()} {
		if pipe.Implements(reflect.TypeFor[Client]()) {
			t.Errorf("%v is a Client", pipe)
		}
	}
}

func TestSourceIsSentOnlyAfterNoScript(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		c := s.Client(t)
		spy := spyOn(c)
		for _, want := range []string{"evalsha eval", "evalsha"} {
			_, err := count(t.Context(), c, "k")
			wantOK(t, err)
			spy.want(t, want)
		}
	})
}

func TestHooksCanPrintACall(t *testing.T) {
	want := "evalsha " + incrementIfExistsScript.sha + " 1 views 2"
	call := incrementIfExistsScript.call(1, "views", int64(2))
	if got := call.String(); !strings.HasPrefix(got, want) {
		t.Errorf("String: got %q, want %q", got, want)
	}
	if got := fmt.Sprint(call.Args()); got != "["+want+"]" {
		t.Errorf("Args: got %q, want %q", got, want)
	}
}

func TestHookThatPrefixesKeysDoesSoOnce(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, c := t.Context(), s.Client(t)
		c.AddHook(hook(func(cmd redis.Cmder) {
			args := cmd.Args()
			for i := range args[2].(int) {
				args[3+i] = "app:" + args[3+i].(string)
			}
		}))
		wantOK(t, luaRunNone(ctx, c, scriptCount.call(1, "k")))

		// A cold cache again, for two fused calls beside one on its own.
		g := gateOf(c)
		results := []func() error{
			g.start(ctx, t, scriptCount.call(1, "k")),
			g.start(ctx, t, scriptCount.call(1, "k")),
			g.start(context.WithoutCancel(ctx), t, scriptOf(countSource+" ").call(1, "k")),
		}
		g.open()
		for _, result := range results {
			wantOK(t, result())
		}
		wantRuns(t, c, "app:k", 4)
	})
}

func TestReadOnlyScript(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		script := scriptOf("return redis.call('exists', KEYS[1])")
		script.readOnly = true
		wants := []string{"evalsha_ro eval_ro", "evalsha_ro"}
		if s.Major < 7 {
			wants = []string{"evalsha_ro evalsha eval", "evalsha"}
		}
		for _, c := range []Client{s.Client(t), clusterOf(t, s.Addr), ringOf(t, s.Addr)} {
			s.Do(t, "script", "flush")
			spy := spyOn(c)
			for _, want := range wants {
				_, err := luaRun(t.Context(), c, script.call(1, "k"), asInt)
				wantOK(t, err)
				spy.want(t, want)
			}
		}
	})
}

func TestLostReplyIsNotRetried(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		proxy, admin := s.Proxy(t), s.Client(t)
		wantOK(t, luaLoad(t.Context(), admin, scriptCount))
		for name, open := range clientKinds {
			c := open(t, proxy.Addr)
			for fault, want := range map[redistest.Fault]int64{redistest.CutRequest: 0, redistest.CutReply: 1} {
				key := fmt.Sprint(name, fault)
				proxy.Inject(fault)
				_, err := count(t.Context(), c, key)
				wantError(t, err, true, "Test: ")
				if !errors.Is(err, io.EOF) {
					t.Errorf("%s: %v does not wrap its cause", name, err)
				}
				wantRuns(t, admin, key, want)
			}
		}
	})
}

func TestStalledConnection(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		proxy, admin := s.Proxy(t), s.Client(t)
		wantOK(t, luaLoad(t.Context(), admin, scriptCount))
		c := closing(t, redis.NewClient(&redis.Options{Addr: proxy.Addr, ReadTimeout: stalled}))
		for fault, want := range map[redistest.Fault]int64{redistest.StallRequest: 0, redistest.StallReply: 1} {
			key := fmt.Sprint(fault)
			proxy.Inject(fault)
			_, err := count(t.Context(), c, key)
			wantError(t, err, true)
			if !errors.Is(err, os.ErrDeadlineExceeded) {
				t.Errorf("%v does not wrap its cause", err)
			}
			redistest.Await(t, "the script", func() bool { return runs(t, admin, key) >= want })
			wantRuns(t, admin, key, want)
		}
	})
}

func TestHarmlessScriptIsRetried(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, proxy, admin := t.Context(), s.Proxy(t), s.Client(t)
		idempotent, readOnly := scriptOf(countSource), scriptOf("return 1")
		idempotent.idempotent, readOnly.readOnly = true, true
		wantOK(t, luaLoad(ctx, admin, idempotent, readOnly))
		for name, open := range clientKinds {
			c := open(t, proxy.Addr)
			for _, script := range []*luaScript{idempotent, readOnly} {
				proxy.Inject(redistest.CutReply)
				wantOK(t, luaRunNone(ctx, c, script.call(1, name)))
			}
			wantRuns(t, admin, name, 2)
		}

		proxy.InjectFunc(func() redistest.Fault { return redistest.CutReply })
		for maxRetries, want := range map[int]int64{-1: 1, 0: 4, 1: 2} {
			key := fmt.Sprint("MaxRetries", maxRetries)
			c := closing(t, redis.NewClient(&redis.Options{Addr: proxy.Addr, MaxRetries: maxRetries}))
			wantError(t, luaRunNone(ctx, c, idempotent.call(1, key)), true)
			wantRuns(t, admin, key, want)
		}
	})
}

func TestOutcomeStaysUnknownWhenTheRetryCannotLeave(t *testing.T) {
	s := redistest.Start(t)
	proxy := s.Proxy(t)
	proxy.InjectFunc(func() redistest.Fault { return redistest.CutReply })
	ctx, cancel := context.WithCancel(t.Context())
	dialed := false
	c := closing(t, redis.NewClient(&redis.Options{Dialer: func(context.Context, string, string) (net.Conn, error) {
		if dialed {
			cancel()
			return nil, errors.New("no route")
		}
		dialed = true
		return net.Dial("tcp", proxy.Addr)
	}, DialerRetries: 1}))
	defer cancel()
	wantError(t, Touch(ctx, c, "k"), true, "EOF")
}

func TestCallThatNeverLeft(t *testing.T) {
	s := redistest.Start(t)
	ctx := t.Context()
	client := func(o redis.Options) *redis.Client {
		o.Addr, o.DialerRetries = s.Addr, 1
		return closing(t, redis.NewClient(&o))
	}
	try := func(ctx context.Context, c Client, cause string) {
		t.Helper()
		_, err := count(ctx, c, "k")
		wantError(t, err, false, "Test: ", cause)
		b := NewBatch(c)
		pending := b.Touch("k")
		wantError(t, b.Exec(ctx), false, cause)
		wantError(t, pending.Result(), false, cause)
	}

	done, cancel := context.WithCancel(ctx)
	cancel()
	try(done, client(redis.Options{}), "context canceled")

	try(ctx, client(redis.Options{Username: "nobody", Password: "wrong"}), "WRONGPASS")

	try(ctx, client(redis.Options{Dialer: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("no tunnel")
	}}), "no tunnel")

	try(ctx, client(redis.Options{Dialer: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe() // cut during the handshake
		return near, far.Close()
	}}), "closed pipe")

	busy := client(redis.Options{PoolSize: 1, MaxActiveConns: 1, PoolTimeout: time.Millisecond})
	wantOK(t, closing(t, busy.Conn()).Ping(ctx).Err())
	_, err := count(ctx, busy, "k")
	wantError(t, err, false, "pool timeout")

	closed := client(redis.Options{})
	closed.Close()
	try(ctx, closed, "closed")

	wantRuns(t, s.Client(t), "k", 0)
}

func TestCallToADeadServerNeverLeft(t *testing.T) {
	t.Parallel()
	dead := miniredis.RunT(t)
	addr := dead.Addr()
	dead.Close()
	var wg sync.WaitGroup // all at once, since they only pause between dials
	for name, open := range clientKinds {
		try := func(t *testing.T) {
			c := open(t, addr)
			wantError(t, luaRunNone(t.Context(), c, scriptCount.call(1, "k")), false)
			for _, newBatch := range batchKinds {
				b := newBatch(c)
				pending := b.Touch("k")
				wantError(t, b.Exec(t.Context()), false)
				wantError(t, pending.Result(), false)
			}
		}
		wg.Go(func() { t.Run(name, try) })
	}
	wg.Wait()
}

func TestOwnErrorIsNeverRetried(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		admin := s.Client(t)
		returns := scriptOf("redis.call('incr', KEYS[1]) return {err = ARGV[1]}")
		raises := scriptOf("redis.call('incr', KEYS[1]) error({err = ARGV[1]})")
		returns.idempotent = true
		for name, open := range clientKinds {
			c := open(t, s.Addr)
			for i, script := range []*luaScript{returns, raises} {
				for _, message := range []string{
					"NOSCRIPT here", "NOSCRIPTED", "TRYAGAIN later", "LOADING the truck", "CLUSTERDOWN town",
					"MASTERDOWN stairs", "NOREPLICAS left", "READONLY account", "BUSY line", "OOM pah",
					"MOVED to " + s.Addr, "ASK at " + s.Addr,
				} {
					key := fmt.Sprint(name, i, message)
					err := luaRunNone(t.Context(), c, script.call(1, key, message))
					var got *ScriptError
					// Redis 6.2 drops the text of a raised table.
					if !errors.As(err, &got) || got.Message != message && (script == returns || s.Major >= 7) {
						t.Errorf("%s: got %#v, want a ScriptError with %q", name, err, message)
					}
					wantRuns(t, admin, key, 1)
				}
			}
		}
	})
}

// patient is a client that retries for a minute or more.
func patient(t *testing.T, s *redistest.Server) *redis.Client {
	return closing(t, redis.NewClient(&redis.Options{
		Addr: s.Addr, MaxRetries: 6000, MinRetryBackoff: 10 * time.Millisecond, MaxRetryBackoff: 10 * time.Millisecond,
	}))
}

// startRetrying returns, once the call has been sent a few times, a function that awaits its error.
func startRetrying(t *testing.T, c Client, spy *spy, call *luaCall) func() error {
	spy.take()
	result := make(chan error, 1)
	go func() { result <- luaRunNone(t.Context(), c, call) }()
	var sent string
	redistest.Await(t, "a retry", func() bool { sent += spy.take(); return strings.Count(sent, "eval") > 3 })
	return func() error { return <-result }
}

func TestRefusalIsRetried(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		host, port, _ := net.SplitHostPort(s.Another(t, "--repl-diskless-sync-delay", "0").Addr)
		scripts := []*luaScript{scriptCount}
		if s.Major >= 7 {
			scripts = append(scripts, scriptOf("#!lua\n"+countSource))
		}
		for i, script := range scripts {
			key := fmt.Sprint(i)
			s.Do(t, "replicaof", host, port)
			wantError(t, luaRunNone(t.Context(), s.Client(t), script.call(1, key)), false, "READONLY")

			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			if err := luaRunNone(ctx, patient(t, s), script.call(1, key)); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v, want the context's error", err)
			}
			cancel()

			c := patient(t, s)
			result := startRetrying(t, c, spyOn(c), script.call(1, key))
			s.Do(t, "replicaof", "no", "one")
			wantOK(t, result())
			wantRuns(t, c, key, 1)
		}
	})
}

func TestCallFollowsAnAddressThatHasMoved(t *testing.T) {
	eachServer(t, func(t *testing.T, old *redistest.Server) {
		ctx, promoted := t.Context(), old.Another(t)
		addr := old.Addr
		c := closing(t, redis.NewClient(&redis.Options{Dialer: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("tcp", addr)
		}}))
		wantOK(t, c.Ping(ctx).Err()) // this connection outlives the failover
		host, port, _ := net.SplitHostPort(promoted.Addr)
		old.Do(t, "replicaof", host, port)
		addr = promoted.Addr
		wantOK(t, luaRunNone(ctx, c, scriptCount.call(1, "k")))
		wantRuns(t, promoted.Client(t), "k", 1)
	})
}

func TestLoadingIsRetried(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		// A loading server answers after every 2 MB, and this one is slow about it.
		s = s.Another(t, "--key-load-delay", "200000", "--rdbcompression", "no")
		for i := range 4 {
			s.Do(t, "setrange", i, 2<<20, "x")
		}
		s.Do(t, "save")
		c := patient(t, s)
		redistest.Await(t, "a call during loading", func() bool {
			s.Kill()
			result := make(chan error)
			go func() { result <- luaRunNone(t.Context(), c, scriptCount.call(1, "k")) }()
			s.Restart(t)
			wantOK(t, <-result)
			wantRuns(t, c, "k", 1)
			stats := c.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_evalsha")
			return !strings.Contains(stats, "rejected_calls=0")
		})
	})
}

func TestRing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, other := t.Context(), s.Another(t)
		ring := ringOf(t, s.Addr, other.Addr)
		wantOK(t, LoadScripts(ctx, ring))
		wantLoaded(t, s, other)

		far := "b"
		for luaCheckShards(ring, []any{"a", far}) == nil {
			far += "b"
		}
		for _, c := range []Client{ring, Coalesce(ring)} {
			wantOK(t, luaRunNone(ctx, c, scriptCount.call(2, "{x}a", "{x}"+far)))
			wantError(t, luaRunNone(ctx, c, scriptCount.call(2, "a", far)), false, `["a" "`+far+`"]`, "hash tag")

			b := NewBatch(c)
			b.add(scriptCount.call(2, "a", far))
			wantError(t, b.Exec(ctx), false, "hash tag")

			tx := NewTxBatch(c)
			tx.Touch("a")
			tx.Touch(far)
			wantError(t, tx.Exec(ctx), false, "hash tag")
		}
		wantRuns(t, ring, "a", 0)
	})
}

func TestFewerAllocationsThanScriptRun(t *testing.T) {
	ctx, c := t.Context(), redistest.Start(t).Client(t)
	script, key := redis.NewScript(countSource), t.Name()
	theirs := testing.AllocsPerRun(200, func() { wantOK(t, script.Run(ctx, c, []string{key}).Err()) })
	ours := testing.AllocsPerRun(200, func() { wantOK(t, luaRunNone(ctx, c, scriptCount.call(1, key))) })
	if ours >= theirs {
		t.Errorf("a call allocates %v times, and Script.Run %v", ours, theirs)
	}
}
