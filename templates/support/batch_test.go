package support

import (
	"errors"
	"fmt"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/internal/redistest"
)

var batchKinds = map[string]func(Client) *Batch{"Batch": NewBatch, "TxBatch": NewTxBatch}

// wantOrder interleaves two scripts and an ordinary command on each key, and checks what they leave.
func wantOrder(t *testing.T, b *Batch, keys ...string) {
	t.Helper()
	ctx := t.Context()
	first, second := scriptOf("return redis.call('append', KEYS[1], 'a')"), scriptOf("return redis.call('append', KEYS[1], 'b')")
	var values []*redis.StringCmd
	for _, key := range keys {
		for range 3 {
			b.add(first.call(1, key))
			b.Pipeliner().Append(ctx, key, "-")
			b.add(second.call(1, key))
		}
		values = append(values, b.Pipeliner().GetDel(ctx, key))
	}
	wantOK(t, b.Exec(ctx))
	for _, value := range values {
		if value.Val() != "a-ba-ba-b" {
			t.Errorf("%v: out of order", value)
		}
	}
}

func TestBatchKeepsOrderWithAnyCache(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		c := s.Client(t)
		for _, open := range batchKinds {
			b := open(c)
			s.Do(t, "script", "flush")
			wantOrder(t, b, "cold")
			wantOrder(t, b, "warm")

			s.Do(t, "script", "flush")
			s.Do(t, "script", "load", "return redis.call('append', KEYS[1], 'b')")
			wantOrder(t, b, "half-warm")

			s.Do(t, "script", "flush")
			b.Touch("discarded")
			b.Touch("discarded")
			b.Pipeliner().Discard()
			b.Pipeliner().Del(t.Context(), "k")
			b.Touch("k")
			wantOK(t, b.Exec(t.Context()))
		}
		other := s.Another(t)
		wantOrder(t, NewBatch(ringOf(t, s.Addr, other.Addr)), "a", "b", "c", "d", "e", "f")
	})
}

func TestBatchSurvivesEviction(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		for _, open := range batchKinds {
			b := open(s.Client(t))
			for range 3 {
				b.Touch("k")
				for i := range 600 { // newer servers keep 500
					b.Pipeliner().Eval(t.Context(), fmt.Sprint("return ", i), nil)
				}
			}
			wantOK(t, b.Exec(t.Context()))
		}
	})
}

func TestBatchSurvivesItsOwnFlush(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		c := s.Client(t)
		for kind, open := range batchKinds {
			b := open(c)
			for range 3 {
				b.add(scriptCount.call(1, kind))
				b.Pipeliner().ScriptFlush(t.Context())
			}
			wantOK(t, b.Exec(t.Context()))
			wantRuns(t, c, kind, 3)
		}
	})
}

func TestBatchSendsEachSourceTwiceAtMost(t *testing.T) {
	c := redistest.StartAny(t).Client(t)
	b, spy := NewBatch(c), spyOn(c)
	for range 2 {
		b.Pipeliner().Del(t.Context(), "k")
		for range 3 {
			b.Touch("k")
		}
		wantOK(t, b.Exec(t.Context()))
		spy.want(t, "eval evalsha evalsha")
	}
}

func TestBatchCallsFailOneByOne(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx := t.Context()
		s.Do(t, "set", "stock", 5)
		b := NewBatch(restricted(t, s, "+@all", "~stock"))
		denied, soldOut, unsendable := b.Reserve("other", 1), b.Reserve("stock", 6), b.Reserve("stock", -1)
		reserved := b.Reserve("stock", 2)
		_, err := reserved.Result()
		wantError(t, err, false, "Reserve: ", "call Exec")
		wantError(t, b.Exec(ctx), false)

		_, err = denied.Result()
		wantError(t, err, false, "NOPERM")
		_, err = unsendable.Result()
		wantError(t, err, false, "negative")
		if _, err := soldOut.Result(); !errors.Is(err, ErrSoldOut) {
			t.Errorf("got %v, want ErrSoldOut", err)
		}
		if left, err := reserved.Result(); left != 3 {
			t.Errorf("got %v, %v, want 3", left, err)
		}
	})
}

func TestBatchNeedsNoRightToLoadScripts(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		wantOrder(t, NewBatch(restricted(t, s, "+@all", "-script", "~*")), "k")
	})
}

func TestNilIsNoErrorInABatch(t *testing.T) {
	ctx, c := t.Context(), redistest.StartAny(t).Client(t)
	for _, open := range batchKinds {
		b := open(c)
		b.Pipeliner().Get(ctx, "missing")
		missing := b.IncrementIfExists("missing", 1)
		if _, _, err := missing.Result(); err == nil {
			t.Error("no error before Exec")
		}
		wantOK(t, b.Exec(ctx))
		if _, ok, err := missing.Result(); ok || err != nil {
			t.Errorf("got %v, %v", ok, err)
		}

		b.IncrementIfExists("missing", 1)
		b.Pipeliner().Set(ctx, "text", "x", 0)
		b.Pipeliner().Incr(ctx, "text")
		wantError(t, b.Exec(ctx), false, "not an integer")
	}
}

func TestTxBatchIsAllOrNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		ctx, c := t.Context(), s.Client(t)
		b := NewTxBatch(restricted(t, s, "+@all", "~k"))
		touched := b.Touch("k")
		b.Reserve("k", -1)
		wantError(t, b.Exec(ctx), false, "negative")
		wantError(t, touched.Result(), false, "not sent")

		touched = b.Touch("k")
		b.Touch("denied")
		wantError(t, b.Exec(ctx), false)
		wantError(t, touched.Result(), false, "EXECABORT")

		err := c.Watch(ctx, func(tx *redis.Tx) error {
			s.Do(t, "set", "watched", 1)
			b := NewTxBatch(tx)
			b.Touch("k")
			return b.Exec(ctx)
		}, "watched")
		if !errors.Is(err, redis.TxFailedErr) || errors.As(err, new(*ScriptError)) {
			t.Errorf("got %#v, want TxFailedErr", err)
		}
		wantRuns(t, c, "k", 0)
	})
}

func TestBatchIsNotRetried(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		proxy, admin := s.Proxy(t), s.Client(t)
		for name, open := range clientKinds {
			for kind, newBatch := range batchKinds {
				key := name + kind
				b := newBatch(open(t, proxy.Addr))
				b.Pipeliner().Incr(t.Context(), key)
				pending := Pending[int64]{b.add(scriptCount.call(1, key)), asInt}
				proxy.Inject(redistest.CutReply)
				wantError(t, b.Exec(t.Context()), true)
				_, err := pending.Result()
				wantError(t, err, true)
				wantRuns(t, admin, key, 2)
			}
		}
	})
}

func TestOrdinaryCommandsAreNotRetried(t *testing.T) {
	s := redistest.Start(t)
	for name, open := range clientKinds {
		b := NewBatch(open(t, s.Addr))
		b.Pipeliner().Incr(t.Context(), name)
		b.Pipeliner().Do(t.Context(), "quit")
		b.Pipeliner().Get(t.Context(), name)
		wantError(t, b.Exec(t.Context()), false)
		wantRuns(t, s.Client(t), name, 1)
	}
}

func TestRefusedMultiLeavesTheOutcomeUnknown(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		for _, c := range []*redis.Client{
			restricted(t, s, "+@all", "-multi", "~*"),
			s.Another(t, "--rename-command", "multi", "").Client(t),
		} {
			b := NewTxBatch(c)
			b.add(scriptCount.call(1, "k"))
			wantError(t, b.Exec(t.Context()), true, "multi")
		}
	})
}

func TestBatchKeepsRepliesThatCameBeforeACut(t *testing.T) {
	s := redistest.Start(t)
	b := NewBatch(s.Client(t))
	before := b.Touch("k")
	b.Pipeliner().Do(t.Context(), "quit")
	after := b.Touch("k")
	wantError(t, b.Exec(t.Context()), true)
	wantOK(t, before.Result())
	wantError(t, after.Result(), true)
}
