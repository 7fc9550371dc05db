package main

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/examples/gen"
)

// A Counter caches counts whose truth is in a database.
type Counter struct {
	Redis redis.UniversalClient
	TTL   time.Duration                                        // how long a count is kept, and so how long an error in it can last
	Count func(ctx context.Context, key string) (int64, error) // asks the database
}

// Get returns the cached count, or recomputes and caches it.
func (c *Counter) Get(ctx context.Context, key string) (int64, error) {
	n, err := c.Redis.Get(ctx, key).Int64()
	if !errors.Is(err, redis.Nil) {
		return n, err
	}
	if n, err = c.Count(ctx, key); err != nil {
		return 0, err
	}
	// NX keeps a count that another reader cached meanwhile, with the updates that it has had since.
	return n, c.Redis.SetNX(ctx, key, n, c.TTL).Err()
}

// Add applies to the cache a change that the database has committed.
//
// If the count is not cached there is nothing to do, since the next Get asks
// the database. A plain INCRBY would instead start a new count from zero, with
// no expiry, and it would be wrong from then on.
func (c *Counter) Add(ctx context.Context, key string, by int64) error {
	_, _, err := gen.IncrementIfExists(ctx, c.Redis, key, by)
	return err
}
