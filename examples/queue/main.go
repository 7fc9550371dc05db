// Queue schedules jobs for later, and hands them to workers when they are due.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/examples/gen"
	"github.com/luagen/luagen/examples/internal/demo"
)

func main() { demo.Main(run) }

func run(ctx context.Context, rdb redis.UniversalClient, out io.Writer) error {
	q := &Queue{Redis: rdb, Name: "example:" + rand.Text(), Lease: time.Minute}
	now := time.Now()
	waiting, err := q.Schedule(ctx,
		gen.Job{ID: "reminder", Due: now.Add(300 * time.Millisecond), Payload: []byte("your basket is waiting")},
		gen.Job{ID: "welcome", Due: now, Payload: []byte("thanks for joining")},
	)
	for err == nil && waiting > 0 {
		time.Sleep(50 * time.Millisecond)
		err = q.Work(ctx, 10, func(_ context.Context, job gen.Job) error {
			waiting--
			fmt.Fprintf(out, "%s: %s\n", job.ID, job.Payload)
			return nil
		})
	}
	return err
}
