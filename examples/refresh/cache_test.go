package main

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/examples/gen"
	"github.com/luagen/luagen/examples/internal/demotest"
	"github.com/luagen/luagen/internal/redistest"
)

func TestProgram(t *testing.T) {
	demotest.Prints(t, run, `after another 0 min: report 1
after another 10 min: report 1
after another 16 min: report 1
after another 1 min: report 2
`)
}

func entry(load func(context.Context) ([]byte, error)) Entry {
	return Entry{Name: "report", TTL: 30 * time.Minute, RefreshAfter: 25 * time.Minute, Load: load}
}

func constant(value string) Entry {
	return entry(func(context.Context) ([]byte, error) { return []byte(value), nil })
}

func wantValue(t *testing.T, c *Cache, e Entry, want string) {
	t.Helper()
	if got, err := c.Get(t.Context(), e); err != nil || string(got) != want {
		t.Errorf("Get = %q, %v; want %q", got, err, want)
	}
}

// dueCache returns a cache whose entry is "old" and 26 minutes of age.
func dueCache(t *testing.T, rdb *redis.Client) *Cache {
	t.Helper()
	c := &Cache{Redis: rdb, LockTTL: time.Minute}
	wantValue(t, c, constant("old"), "old")
	if err := age(t.Context(), rdb, constant(""), 26*time.Minute); err != nil {
		t.Fatal(err)
	}
	return c
}

// readConcurrently has 100 readers, spread over four caches with their own connections, expect a value.
func readConcurrently(t *testing.T, s *redistest.Server, e Entry, want string) (wait func()) {
	t.Helper()
	var caches [4]Cache
	var readers sync.WaitGroup
	for i := range caches {
		caches[i].Redis, caches[i].LockTTL = s.Client(t), time.Minute
		for range 25 {
			readers.Go(func() { wantValue(t, &caches[i], e, want) })
		}
	}
	readers.Wait()
	return func() {
		for i := range caches {
			caches[i].Wait()
		}
	}
}

func TestConcurrentReadersCauseOneReload(t *testing.T) {
	s := redistest.StartAny(t)
	c := dueCache(t, s.Client(t))
	var loads atomic.Int32
	answered := make(chan struct{})
	e := entry(func(context.Context) ([]byte, error) {
		loads.Add(1)
		<-answered // so no reader can have waited for the reload
		return []byte("new"), nil
	})

	wait := readConcurrently(t, s, e, "old")
	close(answered)
	wait()

	wantValue(t, c, e, "new")
	c.Wait()
	if n := loads.Load(); n != 1 {
		t.Errorf("%d reloads, want 1", n)
	}
}

func TestConcurrentMissesCauseOneLoad(t *testing.T) {
	var loads atomic.Int32
	e := entry(func(context.Context) ([]byte, error) {
		loads.Add(1)
		return []byte("first"), nil
	})
	readConcurrently(t, redistest.StartAny(t), e, "first")()
	if n := loads.Load(); n != 1 {
		t.Errorf("%d loads, want 1", n)
	}
}

func TestFailedReloadKeepsValueAndReleasesLock(t *testing.T) {
	c := dueCache(t, redistest.StartAny(t).Client(t))
	wantValue(t, c, entry(func(context.Context) ([]byte, error) { return nil, errors.New("the database is down") }), "old")
	c.Wait()

	// The next reader still gets the old value, and the lock is free for its reload.
	wantValue(t, c, constant("new"), "old")
	c.Wait()
	wantValue(t, c, constant("newer"), "new")
}

func TestLoaderThatLostItsLockStoresNothing(t *testing.T) {
	rdb := redistest.StartAny(t).Client(t)
	c := dueCache(t, rdb)
	_, _, err := c.reload(t.Context(), entry(func(ctx context.Context) ([]byte, error) {
		rdb.Del(ctx, constant("").lock()) // as if it had expired
		_, _, err := c.reload(ctx, constant("successor's"))
		return []byte("late"), err
	}))
	if !errors.Is(err, errLockLost) {
		t.Errorf("got error %v, want %v", err, errLockLost)
	}
	wantValue(t, c, constant(""), "successor's")
}

func TestUnreadEntryExpires(t *testing.T) {
	rdb := redistest.Start(t).Client(t)
	e := constant("value")
	e.TTL, e.RefreshAfter = time.Second, 900*time.Millisecond
	wantValue(t, &Cache{Redis: rdb, LockTTL: time.Minute}, e, "value")
	redistest.Await(t, "every key to go", func() bool {
		n, err := rdb.DBSize(t.Context()).Result()
		return err == nil && n == 0
	})
}

func TestExpiredHolderCannotTouchSuccessorsLock(t *testing.T) {
	redistest.Each(t, func(t *testing.T, s *redistest.Server) {
		ctx, rdb := t.Context(), s.Client(t)
		is := func(want bool) func(bool, error) {
			return func(got bool, err error) {
				t.Helper()
				if got != want || err != nil {
					t.Fatalf("got %t, %v; want %t", got, err, want)
				}
			}
		}
		is(true)(gen.AcquireLock(ctx, rdb, "lock", "first", time.Millisecond))
		redistest.Await(t, "the lock to expire", func() bool {
			acquired, _ := gen.AcquireLock(ctx, rdb, "lock", "second", time.Hour)
			return acquired
		})
		is(false)(gen.ReleaseLock(ctx, rdb, "lock", "first"))
		is(false)(gen.ExtendLock(ctx, rdb, "lock", "first", time.Millisecond))
		is(false)(gen.AcquireLock(ctx, rdb, "lock", "third", time.Hour))
		is(true)(gen.ExtendLock(ctx, rdb, "lock", "second", time.Hour))
		is(true)(gen.ReleaseLock(ctx, rdb, "lock", "second"))
	})
}

func TestLockIsExtendedUntilItIsLost(t *testing.T) {
	rdb := redistest.Start(t).Client(t)
	const ttl = 1500 * time.Millisecond
	_, err := withLock(t.Context(), rdb, "lock", ttl, func(ctx context.Context, token string) error {
		// With no expiry of its own, the lock can get one only from an extension.
		rdb.Set(ctx, "lock", token, 0)
		redistest.Await(t, "an extension", func() bool { return rdb.PTTL(t.Context(), "lock").Val() != -1 })
		rdb.Del(ctx, "lock")
		return sleep(ctx, time.Minute)
	})
	if !errors.Is(err, errLockLost) {
		t.Errorf("got error %v, want %v", err, errLockLost)
	}
}
