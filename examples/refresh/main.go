// Refresh is a cache that reloads an entry in the background shortly before it expires, under a lock.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/examples/internal/demo"
)

func main() { demo.Main(run) }

func run(ctx context.Context, rdb redis.UniversalClient, out io.Writer) error {
	cache := &Cache{Redis: rdb, LockTTL: 10 * time.Second}
	version := 0
	report := Entry{
		Name:         "example:" + rand.Text(),
		TTL:          30 * time.Minute,
		RefreshAfter: 25 * time.Minute,
		Load: func(context.Context) ([]byte, error) {
			version++
			return fmt.Appendf(nil, "report %d", version), nil
		},
	}
	defer rdb.Del(ctx, report.key())

	for _, minutes := range []time.Duration{0, 10, 16, 1} {
		if err := age(ctx, rdb, report, minutes*time.Minute); err != nil {
			return err
		}
		value, err := cache.Get(ctx, report)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "after another %d min: %s\n", minutes, value)
		cache.Wait()
	}
	return nil
}

// age makes an entry older, so that there is no need to wait.
func age(ctx context.Context, rdb redis.UniversalClient, e Entry, by time.Duration) error {
	left, err := rdb.PTTL(ctx, e.key()).Result()
	if err != nil || left < 0 {
		return err
	}
	return rdb.PExpire(ctx, e.key(), left-by).Err()
}
