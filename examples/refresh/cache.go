package main

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/luagen/luagen/examples/gen"
)

// A Cache reloads entries that are read shortly before they expire, so that
// readers of a popular entry never wait. An entry that nobody reads just expires.
type Cache struct {
	Redis   gen.Client
	LockTTL time.Duration // how long a process that dies during a reload holds up the next one

	reloads sync.WaitGroup
}

// An Entry says how to compute a value and how long to keep it.
type Entry struct {
	Name         string
	TTL          time.Duration
	RefreshAfter time.Duration // from this age on, a read starts a reload
	Load         func(context.Context) ([]byte, error)
}

// The braces keep an entry and its lock in one slot of a cluster.
func (e Entry) key() string  { return "{cache:" + e.Name + "}" }
func (e Entry) lock() string { return e.key() + ":lock" }

// Get returns the entry's value. It waits only if there is none, and then one
// caller among all processes loads it.
func (c *Cache) Get(ctx context.Context, e Entry) ([]byte, error) {
	for {
		cached, ok, err := gen.ReadEntry(ctx, c.Redis, e.key())
		if err != nil {
			return nil, err
		}
		if ok {
			if cached.Due {
				c.reloads.Go(func() { c.refresh(ctx, e) })
			}
			return cached.Value, nil
		}
		if value, locked, err := c.reload(ctx, e); locked || err != nil {
			return value, err
		}
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

// Wait waits for background reloads. Call it before the process ends.
func (c *Cache) Wait() { c.reloads.Wait() }

// refresh reloads an entry on behalf of a request that does not wait for it.
func (c *Cache) refresh(ctx context.Context, e Entry) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), e.TTL)
	defer cancel()
	if _, _, err := c.reload(ctx, e); err != nil {
		slog.WarnContext(ctx, "reload failed; the old value stays", "entry", e.Name, "error", err)
	}
}

// reload makes the entry fresh and returns its value, unless someone else holds its lock.
func (c *Cache) reload(ctx context.Context, e Entry) (value []byte, locked bool, err error) {
	locked, err = withLock(ctx, c.Redis, e.lock(), c.LockTTL, func(ctx context.Context, token string) error {
		// Another reload may have finished since the caller's read.
		cached, ok, err := gen.ReadEntry(ctx, c.Redis, e.key())
		if err != nil || ok && !cached.Due {
			value = cached.Value
			return err
		}
		if value, err = e.Load(ctx); err != nil {
			return err
		}
		stored, err := gen.StoreEntry(ctx, c.Redis, gen.StoreEntryParams{
			Entry: e.key(), Lock: e.lock(), Token: token, Value: value, TTL: e.TTL, Window: e.TTL - e.RefreshAfter,
		})
		if err == nil && !stored {
			return errLockLost
		}
		return err
	})
	return value, locked, err
}
