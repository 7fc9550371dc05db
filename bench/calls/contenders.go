package main

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"

	"github.com/luagen/luagen/bench/calls/gen"
)

// A contender is a way to run workloads.
type contender struct {
	name string
	step func(workload) step
}

// A step makes one call, or one batch of them, and checks the replies.
type step func(context.Context, *caller) error

func generated(name string, client gen.Client) contender {
	return contender{name, func(w workload) step {
		return func(ctx context.Context, c *caller) error { return w.generated(ctx, client, c) }
	}}
}

func scriptRun(name string, client redis.Scripter) contender {
	return contender{name, func(w workload) step {
		script := redis.NewScript(w.source)
		return func(ctx context.Context, c *caller) error {
			return w.readGoRedis(c, script.Run(ctx, client, []string{c.key}, w.args...))
		}
	}}
}

func rueidisExec(client rueidis.Client) contender {
	return contender{"rueidis", func(w workload) step {
		script := rueidis.NewLuaScript(w.source)
		var args []string
		for _, arg := range w.args {
			args = append(args, fmt.Sprint(arg))
		}
		return func(ctx context.Context, c *caller) error {
			return w.readRueidis(c, script.Exec(ctx, client, []string{c.key}, args))
		}
	}}
}

// withDeadline gives each call a context of its own, as a server's requests have.
func withDeadline(c contender) contender {
	return contender{c.name + " with deadlines", func(w workload) step {
		step := c.step(w)
		return func(ctx context.Context, c *caller) error {
			ctx, cancel := context.WithTimeout(ctx, time.Minute)
			defer cancel()
			return step(ctx, c)
		}
	}}
}

const batchSize = 128

func batch(client gen.Client) contender {
	return contender{fmt.Sprint("Batch of ", batchSize), func(w workload) step {
		return func(ctx context.Context, c *caller) error { return w.batch(ctx, gen.NewBatch(client), c) }
	}}
}

// pipeline counts on the server having the script already, as a Batch does not.
func pipeline(client *redis.Client) contender {
	return contender{"Pipeline", func(w workload) step {
		script := redis.NewScript(w.source)
		return func(ctx context.Context, c *caller) error {
			pipe := client.Pipeline()
			return inBatch(
				func() *redis.Cmd { return script.EvalSha(ctx, pipe, []string{c.key}, w.args...) },
				func() error { _, err := pipe.Exec(ctx); return err },
				func(cmd *redis.Cmd) error { return w.readGoRedis(c, cmd) })
		}
	}}
}

func inBatch[P any](add func() P, exec func() error, read func(P) error) error {
	var pending [batchSize]P
	for i := range pending {
		pending[i] = add()
	}
	if err := exec(); err != nil {
		return err
	}
	for _, p := range pending {
		if err := read(p); err != nil {
			return err
		}
	}
	return nil
}
