package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"

	"github.com/luagen/luagen/bench/calls/gen"
)

// A workload is a script, and how each library calls it and checks the reply.
type workload struct {
	name    string
	source  string
	args    []any
	prepare func(ctx context.Context, p redis.Pipeliner, key string)

	generated   func(context.Context, gen.Client, *caller) error
	batch       func(context.Context, *gen.Batch, *caller) error
	readGoRedis func(*caller, *redis.Cmd) error
	readRueidis func(*caller, rueidis.RedisResult) error
}

var (
	//go:embed scripts/increment_if_exists.lua
	incrementSource string
	//go:embed scripts/take_token.lua
	takeTokenSource string
	//go:embed scripts/read_list.lua
	readListSource string
)

var increment = workload{
	name:    "increment-if-exists",
	source:  incrementSource,
	args:    []any{1},
	prepare: func(ctx context.Context, p redis.Pipeliner, key string) { p.Set(ctx, key, 0, 0) },
	generated: func(ctx context.Context, client gen.Client, c *caller) error {
		n, _, err := gen.IncrementIfExists(ctx, client, c.key, 1)
		return c.check(n, err)
	},
	batch: func(ctx context.Context, b *gen.Batch, c *caller) error {
		return inBatch(
			func() gen.PendingOptional[int64] { return b.IncrementIfExists(c.key, 1) },
			func() error { return b.Exec(ctx) },
			func(p gen.PendingOptional[int64]) error { n, _, err := p.Result(); return c.check(n, err) })
	},
	readGoRedis: func(c *caller, cmd *redis.Cmd) error { return c.check(cmd.Int64()) },
	readRueidis: func(c *caller, r rueidis.RedisResult) error { return c.check(r.AsInt64()) },
}

// The bucket neither empties nor refills within a turn.
const (
	capacity = 10_000_000
	interval = time.Hour
)

var tokenBucket = workload{
	name:    "token bucket",
	source:  takeTokenSource,
	args:    []any{capacity, interval.Milliseconds()},
	prepare: func(context.Context, redis.Pipeliner, string) {},
	generated: func(ctx context.Context, client gen.Client, c *caller) error {
		return c.check(tokensTaken(gen.TakeToken(ctx, client, c.key, capacity, interval)))
	},
	batch: func(ctx context.Context, b *gen.Batch, c *caller) error {
		return inBatch(
			func() gen.Pending[gen.TakeTokenResult] { return b.TakeToken(c.key, capacity, interval) },
			func() error { return b.Exec(ctx) },
			func(p gen.Pending[gen.TakeTokenResult]) error { return c.check(tokensTaken(p.Result())) })
	},
	readGoRedis: func(c *caller, cmd *redis.Cmd) error { return c.check(tokensTaken(tokenResult(cmd.Int64Slice()))) },
	readRueidis: func(c *caller, r rueidis.RedisResult) error { return c.check(tokensTaken(tokenResult(r.AsIntSlice()))) },
}

func tokenResult(n []int64, err error) (gen.TakeTokenResult, error) {
	if len(n) != 3 {
		return gen.TakeTokenResult{}, errors.Join(err, fmt.Errorf("got %d numbers", len(n)))
	}
	return gen.TakeTokenResult{Allowed: n[0] == 1, Remaining: n[1], RetryAfter: time.Duration(n[2]) * time.Millisecond}, nil
}

func tokensTaken(r gen.TakeTokenResult, err error) (int64, error) {
	if err == nil && (!r.Allowed || r.RetryAfter != 0) {
		return 0, errors.New("a token was refused")
	}
	return capacity - r.Remaining, err
}

var listItems = func() (items []string) {
	for i := range 1000 {
		items = append(items, fmt.Sprint("item:", i))
	}
	return items
}()

var longList = workload{
	name:    "1,000 elements",
	source:  readListSource,
	prepare: func(ctx context.Context, p redis.Pipeliner, key string) { p.RPush(ctx, key, listItems) },
	generated: func(ctx context.Context, client gen.Client, c *caller) error {
		return c.checkList(gen.ReadList(ctx, client, c.key))
	},
	readGoRedis: func(c *caller, cmd *redis.Cmd) error { return c.checkList(cmd.StringSlice()) },
}

func (c *caller) checkList(items []string, err error) error {
	c.calls++
	if err == nil && !slices.Equal(items, listItems) {
		return errors.New("got the wrong list")
	}
	return err
}
