package main

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/luagen/luagen/examples/internal/demotest"
	"github.com/luagen/luagen/internal/redistest"
)

func TestProgram(t *testing.T) {
	demotest.Prints(t, run, "counting in the database\n41 views\n42 views\n43 views\n")
}

func TestUpdatesRacingExpiry(t *testing.T) {
	redistest.Each(t, func(t *testing.T, s *redistest.Server) {
		c := &Counter{Redis: s.Client(t), TTL: 3 * time.Millisecond, Count: func(context.Context, string) (int64, error) { return 1000, nil }}

		if !survivesRace(t, c, "script", func(key string) error { return c.Add(t.Context(), key, 1) }) {
			t.Error("IncrementIfExists resurrected the key or lost its TTL")
		}
		if survivesRace(t, c, "plain", func(key string) error { return c.Redis.Incr(t.Context(), key).Err() }) {
			t.Error("a plain INCR passed too, so the test shows nothing")
		}
	})
}

// survivesRace lets a count expire many times under a stream of updates.
// It reports whether the key kept its TTL while it lived, and then stayed gone.
func survivesRace(t *testing.T, c *Counter, key string, update func(key string) error) bool {
	t.Helper()
	const noTTL, noKey = -1, -2 // PTTL's replies

	racing, stop := context.WithCancel(t.Context())
	var updaters sync.WaitGroup
	defer updaters.Wait()
	defer stop()
	for range 4 {
		updaters.Go(func() {
			for racing.Err() == nil {
				if err := update(key); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}

	ttl := func() time.Duration {
		left, err := c.Redis.PTTL(t.Context(), key).Result()
		if err != nil {
			t.Fatal(err)
		}
		return left
	}
	for range 50 {
		if _, err := c.Get(t.Context(), key); err != nil {
			t.Fatal(err)
		}
		for left := ttl(); left != noKey; left = ttl() {
			if left == noTTL {
				return false
			}
		}
		// Whatever the others were doing, this update comes after the expiry.
		if err := update(key); err != nil {
			t.Fatal(err)
		}
		if ttl() != noKey {
			return false
		}
	}
	return true
}
