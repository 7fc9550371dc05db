// Counter keeps a count in Redis for 15 minutes, and recomputes it from the database on a miss.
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
	key := "example:views:" + rand.Text()
	defer rdb.Del(ctx, key)

	inDatabase := int64(40)
	views := &Counter{Redis: rdb, TTL: 15 * time.Minute, Count: func(context.Context, string) (int64, error) {
		fmt.Fprintln(out, "counting in the database")
		return inDatabase, nil
	}}
	for range 3 {
		inDatabase++
		if err := views.Add(ctx, key, 1); err != nil {
			return err
		}
		n, err := views.Get(ctx, key)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, n, "views")
	}
	return nil
}
