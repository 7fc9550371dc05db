package main

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/luagen/luagen/examples/gen"
	"github.com/luagen/luagen/examples/internal/demotest"
	"github.com/luagen/luagen/internal/redistest"
)

func TestProgram(t *testing.T) {
	demotest.Prints(t, run, "200, 2 left\n200, 1 left\n200, 0 left\n429, retry after [1-6]?[0-9] s\n")
}

func TestConcurrentCallersShareOneBurst(t *testing.T) {
	redistest.Each(t, func(t *testing.T, s *redistest.Server) {
		rdb := s.Client(t)
		var allowed atomic.Int32
		var callers sync.WaitGroup
		for range 50 {
			callers.Go(func() {
				token, err := gen.TakeToken(t.Context(), rdb, "bucket", 10, time.Hour)
				switch {
				case err != nil:
					t.Error(err)
				case token.Allowed:
					allowed.Add(1)
				case token.RetryAfter <= 0 || token.RetryAfter > time.Hour:
					t.Errorf("told to retry after %v, want at most the interval", token.RetryAfter)
				}
			})
		}
		callers.Wait()
		if n := allowed.Load(); n != 10 {
			t.Errorf("%d callers were allowed, want 10", n)
		}
	})
}

func TestWaitingRetryAfterIsEnough(t *testing.T) {
	rdb := redistest.Start(t).Client(t)
	take := func() gen.TakeTokenResult {
		token, err := gen.TakeToken(t.Context(), rdb, "bucket", 2, 100*time.Millisecond)
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	var refused gen.TakeTokenResult
	redistest.Await(t, "a refusal", func() bool {
		refused = take()
		return !refused.Allowed
	})
	time.Sleep(refused.RetryAfter)
	if token := take(); !token.Allowed {
		t.Errorf("after waiting %v: %+v", refused.RetryAfter, token)
	}
}

func TestBadLimit(t *testing.T) {
	_, err := gen.TakeToken(t.Context(), redistest.StartAny(t).Client(t), "bucket", 0, time.Second)
	if !errors.Is(err, gen.ErrBadLimit) {
		t.Errorf("got error %v, want %v", err, gen.ErrBadLimit)
	}
}
