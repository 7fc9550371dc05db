package support

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/internal/redistest"
)

// A way runs the counting script on a key, once or more, and returns the error of each run.
type way func(ctx context.Context, key string) []error

// waysOf returns every way to call a script through c.
func waysOf(c Client) map[string]way {
	single := func(c Client) way {
		return func(ctx context.Context, key string) []error {
			_, err := count(ctx, c, key)
			return []error{err}
		}
	}
	batch := func(open func(Client) *Batch) way {
		return func(ctx context.Context, key string) (errs []error) {
			b := open(c)
			var results [4]PendingNone
			for i := range results {
				results[i] = PendingNone{b.add(scriptCount.call(1, key))}
			}
			_ = b.Exec(ctx)
			for _, result := range results {
				errs = append(errs, result.Result())
			}
			return errs
		}
	}
	return map[string]way{"plain": single(c), "Coalesce": single(Coalesce(c)), "Batch": batch(NewBatch), "TxBatch": batch(NewTxBatch)}
}

// A ledger counts the outcomes of the calls on one key.
type ledger struct {
	key                           string
	acknowledged, unknown, failed atomic.Int64
	lastFailure                   atomic.Pointer[error]
}

func (l *ledger) record(err error) {
	switch {
	case err == nil:
		l.acknowledged.Add(1)
	case errors.Is(err, ErrOutcomeUnknown):
		l.unknown.Add(1)
	default:
		l.failed.Add(1)
		l.lastFailure.Store(&err)
	}
}

func (l *ledger) String() string {
	s := fmt.Sprintf("%s: %d acknowledged, %d unknown, %d failed", l.key, l.acknowledged.Load(), l.unknown.Load(), l.failed.Load())
	if err := l.lastFailure.Load(); err != nil {
		s += fmt.Sprintf(" (%v)", *err)
	}
	return s
}

// A load calls in every way from several goroutines, each way on its own key, all in one slot.
type load struct {
	ledgers []*ledger
	stop    func()
}

// startLoad starts a load. Its callers rest between calls, so that they leave the machine to others.
func startLoad(t *testing.T, ways map[string]way, rest time.Duration) *load {
	var stopped atomic.Bool
	var wg sync.WaitGroup
	l := &load{stop: func() { stopped.Store(true); wg.Wait() }}
	t.Cleanup(l.stop)
	for name, call := range ways {
		ledger := &ledger{key: "{b}" + name} // on the first of three masters
		l.ledgers = append(l.ledgers, ledger)
		for range 8 {
			wg.Go(func() {
				for !stopped.Load() {
					for _, err := range call(t.Context(), ledger.key) {
						ledger.record(err)
					}
					time.Sleep(rest)
				}
			})
		}
	}
	return l
}

// progress waits until n more calls have succeeded in every way.
func (l *load) progress(t *testing.T, n int64) {
	t.Helper()
	goals := map[*ledger]int64{}
	for _, ledger := range l.ledgers {
		goals[ledger] = ledger.acknowledged.Load() + n
	}
	for ledger, goal := range goals {
		redistest.Await(t, ledger.key, func() bool { return ledger.acknowledged.Load() >= goal })
	}
}

// wantAtMostOnce stops the load and checks that executed ≤ acknowledged + unknown.
func (l *load) wantAtMostOnce(t *testing.T, c redis.Cmdable) {
	t.Helper()
	l.stop()
	for _, ledger := range l.ledgers {
		t.Log(ledger)
		if executed := runs(t, c, ledger.key); executed > ledger.acknowledged.Load()+ledger.unknown.Load() {
			t.Errorf("%v, but %d executed", ledger, executed)
		}
	}
}

// wantInvariant stops the load and checks that acknowledged ≤ executed ≤ acknowledged + unknown.
func (l *load) wantInvariant(t *testing.T, c redis.Cmdable) {
	t.Helper()
	l.wantAtMostOnce(t, c)
	for _, ledger := range l.ledgers {
		if executed := runs(t, c, ledger.key); executed < ledger.acknowledged.Load() {
			t.Errorf("%v, but %d executed", ledger, executed)
		}
	}
}

// throughFaults returns a client whose connections to s are now and then cut or stalled.
func throughFaults(t *testing.T, s *redistest.Server) *redis.Client {
	proxy, random := s.Proxy(t), rand.New(rand.NewPCG(1, 2))
	proxy.InjectFunc(func() redistest.Fault {
		switch n := random.IntN(2000); {
		case n < 20:
			return redistest.CutRequest
		case n < 40:
			return redistest.CutReply
		case n == 40:
			return redistest.StallRequest
		case n == 41:
			return redistest.StallReply
		}
		return redistest.None
	})
	return closing(t, redis.NewClient(&redis.Options{Addr: proxy.Addr, ReadTimeout: stalled, PoolSize: 40}))
}

func TestInvariantUnderNetworkFaults(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		admin, c := s.Client(t), throughFaults(t, s)
		load := startLoad(t, waysOf(c), time.Millisecond)
		load.progress(t, 2500) // 10,000 calls in all
		load.wantInvariant(t, admin)
		for _, ledger := range load.ledgers {
			if ledger.unknown.Load() == 0 {
				t.Errorf("%v: it met no fault", ledger)
			}
		}

		// The same faults break go-redis's own way, although every error counts as unknown.
		script := redis.NewScript(countSource)
		for calls := int64(0); runs(t, admin, "Script.Run") <= calls; calls++ {
			if calls == 10000 {
				t.Fatal("Script.Run kept the invariant: the faults are too mild")
			}
			script.Run(t.Context(), c, []string{"Script.Run"})
		}
	})
}

func TestInvariantUnderFlushAndRestart(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		s = s.Another(t, "--appendonly", "yes", "--appendfsync", "no") // written before each reply
		c := s.Client(t)
		load := startLoad(t, waysOf(c), 2*time.Millisecond)
		for range 20 {
			s.Do(t, "script", "flush")
			load.progress(t, 20)
		}
		for _, ledger := range load.ledgers {
			if ledger.failed.Load() > 0 {
				t.Errorf("after SCRIPT FLUSH: %v", ledger)
			}
		}
		for range 2 {
			s.Restart(t)
			load.progress(t, 100)
		}
		load.wantInvariant(t, c)
	})
}

func TestCluster(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, cluster := t.Context(), s.Cluster(t)
		c := cluster.Client(t)

		t.Run("Batch", func(t *testing.T) {
			wantOrder(t, NewBatch(c), "a", "b", "c", "d", "e", "f")
			wantOrder(t, NewTxBatch(c), "{a}1", "{a}2")
		})
		t.Run("Coalesce", func(t *testing.T) { wantOwnReplies(t, "cluster", c) })
		t.Run("LoadScripts", func(t *testing.T) {
			redistest.Await(t, "the client to find the replica", func() bool {
				wantOK(t, LoadScripts(ctx, Coalesce(c)))
				return holds(t, cluster.Replica, touchScript)
			})
			wantLoaded(t, cluster.Masters...)
		})
		t.Run("CrossSlot", func(t *testing.T) {
			wantError(t, luaRunNone(ctx, c, scriptCount.call(2, "a", "b")), false, "CROSSSLOT", `["a" "b"]`, "hash tag")
			for _, open := range batchKinds {
				b := open(c)
				b.add(scriptCount.call(2, "a", "b"))
				wantError(t, b.Exec(ctx), false, "CROSSSLOT", `["a" "b"]`, "hash tag")
			}
			tx := NewTxBatch(c)
			tx.Touch("a")
			tx.Touch("b")
			wantError(t, tx.Exec(ctx), false, "CROSSSLOT", `["a" "b"]`, "hash tag")

			wantOK(t, luaLoad(ctx, c, scriptCount))
			calls := []*luaCall{scriptCount.call(2, "a", "{a}"), scriptCount.call(2, "a", "b")}
			Coalesce(c).(*luaCoalescer).send(&luaFlight{calls: calls})
			wantOK(t, calls[0].err())
			wantError(t, calls[1].err(), false, `["a" "b"]`)
			wantRuns(t, c, "a", 1)
		})
		t.Run("ReadOnly", func(t *testing.T) {
			options := cluster.Options()
			options.ReadOnly = true
			script := scriptOf("return redis.call('exists', KEYS[1])")
			script.readOnly = true
			redistest.Await(t, "the script to run on the replica", func() bool {
				c := redis.NewClusterClient(options) // the node that it asks may not know of the replica yet
				defer c.Close()
				wantOK(t, luaRunNone(ctx, c, script.call(1, "b")))
				return s.Major < 7 || holds(t, cluster.Replica, script)
			})
		})
		t.Run("Redirects", func(t *testing.T) { testRedirects(t, cluster) })
		t.Run("Migration", func(t *testing.T) {
			slot := int(c.ClusterKeySlot(ctx, "b").Val())
			wantOK(t, c.Set(ctx, "{b}other", 1, 0).Err())
			ways := waysOf(c)
			ways["two keys"] = func(ctx context.Context, key string) []error { // meets TRYAGAIN
				return []error{luaRunNone(ctx, c, scriptCount.call(2, key, "{b}other"))}
			}
			load := startLoad(t, ways, 2*time.Millisecond)
			load.progress(t, 50)
			for _, move := range [][2]int{{0, 1}, {1, 0}} {
				cluster.Masters[move[1]].Do(t, "script", "flush")
				cluster.Migrate(t, slot, cluster.Masters[move[0]], cluster.Masters[move[1]], func() { time.Sleep(20 * time.Millisecond) })
				load.progress(t, 50)
			}
			load.wantInvariant(t, c)
			for _, ledger := range load.ledgers {
				wantOK(t, c.Del(ctx, ledger.key).Err())
			}
		})
		t.Run("Failover", func(t *testing.T) {
			// A client for each way: none may depend on another to notice the new master.
			ways := map[string]way{}
			for name := range waysOf(c) {
				options := cluster.Options()
				options.ClusterStateReloadInterval = time.Hour
				ways[name] = waysOf(closing(t, redis.NewClusterClient(options)))[name]
			}
			load := startLoad(t, ways, 2*time.Millisecond)
			load.progress(t, 50)
			cluster.Failover(t)
			load.progress(t, 100)
			load.wantAtMostOnce(t, cluster.Masters[0].Client(t))
		})
	})
}

// testRedirects makes calls that can succeed only by way of ASK, TRYAGAIN and MOVED.
func testRedirects(t *testing.T, cluster *redistest.Cluster) {
	ctx := t.Context()
	options := cluster.Options()
	options.MaxRedirects, options.MaxRetryBackoff = 6000, 20*time.Millisecond
	c, stale := closing(t, redis.NewClusterClient(options)), cluster.Client(t)
	spy := spyOn(c)
	wantOK(t, stale.MSet(ctx, "{c}1", 0, "{c}2", 0).Err())

	var split func() error
	cluster.Migrate(t, int(c.ClusterKeySlot(ctx, "c").Val()), cluster.Masters[1], cluster.Masters[2], func() {
		if split == nil { // one of the two keys has moved
			wantOK(t, luaRunNone(ctx, c, scriptCount.call(1, "{c}1")))
			wantOK(t, luaRunNone(ctx, c, scriptCount.call(1, "{c}2")))
			split = startRetrying(t, c, spy, scriptCount.call(2, "{c}1", "{c}2"))
		}
	})
	wantOK(t, split())
	wantOK(t, luaRunNone(ctx, stale, scriptCount.call(1, "{c}1")))
	wantRuns(t, c, "{c}1", 3)
}

func TestClusterDownIsRetried(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		s = s.Another(t, "--cluster-enabled", "yes", "--cluster-require-full-coverage", "no")
		c := patient(t, s)
		result := startRetrying(t, c, spyOn(c), scriptCount.call(1, "k"))
		s.Do(t, "cluster", "addslots", s.Do(t, "cluster", "keyslot", "k"))
		wantOK(t, result())
		wantRuns(t, c, "k", 1)
	})
}

func TestSentinelFailover(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		sentinel := s.Sentinel(t)
		c := closing(t, redis.NewFailoverClient(&redis.FailoverOptions{
			MasterName: sentinel.MasterName, SentinelAddrs: []string{sentinel.Addr},
		}))
		load := startLoad(t, waysOf(c), 2*time.Millisecond)
		load.progress(t, 50)
		sentinel.Failover(t)
		load.progress(t, 100)
		load.wantAtMostOnce(t, sentinel.Master.Client(t))
	})
}
