package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// A trial is one side of a row.
type trial struct {
	row         row
	contender   contender
	admin       *redis.Client
	length      time.Duration
	allocations float64 // for each call of the last turn
}

// run takes one turn, with a fresh key for each caller, and returns the calls made in a second.
func (t *trial) run(ctx context.Context) (float64, error) {
	w := t.row.workload
	callers := make([]caller, t.row.callers)
	_, err := t.admin.Pipelined(ctx, func(p redis.Pipeliner) error {
		p.FlushAll(ctx)
		p.ScriptLoad(ctx, w.source)
		for i := range callers {
			callers[i].key = fmt.Sprint("key:", i)
			w.prepare(ctx, p, callers[i].key)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}

	var before, after runtime.MemStats
	var stop atomic.Bool
	var wg sync.WaitGroup
	step, errs := t.contender.step(w), make([]error, len(callers))
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	time.AfterFunc(t.length, func() { stop.Store(true) })
	for i := range callers {
		wg.Go(func() {
			c, err := callers[i], error(nil) // a copy, so that callers share no cache line
			for more := true; more; more = err == nil && !stop.Load() {
				err = step(ctx, &c)
			}
			callers[i], errs[i] = c, err
		})
	}
	wg.Wait()
	elapsed := time.Since(start)
	runtime.ReadMemStats(&after)

	var calls float64
	for _, c := range callers {
		calls += float64(c.calls)
	}
	t.allocations = float64(after.Mallocs-before.Mallocs) / calls
	return calls / elapsed.Seconds(), errors.Join(errs...)
}

// A caller owns a key, and so knows what each reply must be.
type caller struct {
	key   string
	calls int64
}

// check counts a call. Each workload turns a right reply into the number of calls so far.
func (c *caller) check(calls int64, err error) error {
	c.calls++
	if err == nil && calls != c.calls {
		return fmt.Errorf("%s: call %d got the reply to call %d", c.key, c.calls, calls)
	}
	return err
}
