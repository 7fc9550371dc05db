package main

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/luagen/luagen/examples/gen"
	"github.com/luagen/luagen/examples/internal/demotest"
	"github.com/luagen/luagen/internal/redistest"
)

func TestProgram(t *testing.T) {
	demotest.Prints(t, run, "welcome: thanks for joining\nreminder: your basket is waiting\n")
}

func schedule(t *testing.T, q *Queue, wantAdded int64, jobs ...gen.Job) {
	t.Helper()
	if added, err := q.Schedule(t.Context(), jobs...); err != nil || added != wantAdded {
		t.Fatalf("Schedule = %d, %v; want %d", added, err, wantAdded)
	}
}

// work returns the jobs that one call of Work gave to a handler with the given result.
func work(t *testing.T, q *Queue, result error) (jobs []gen.Job) {
	t.Helper()
	err := q.Work(t.Context(), 5, func(_ context.Context, job gen.Job) error {
		jobs = append(jobs, job)
		return result
	})
	if err != nil {
		t.Error(err)
	}
	return jobs
}

func TestOnlyDueJobsComeOutInOrder(t *testing.T) {
	redistest.Each(t, func(t *testing.T, s *redistest.Server) {
		q := &Queue{Redis: s.Client(t), Name: "mail", Lease: time.Hour}
		now := time.Now().Truncate(time.Millisecond)
		first := gen.Job{ID: "b", Due: now.Add(-time.Hour), Payload: []byte{0, 0xff}}
		second := gen.Job{ID: "a", Due: now.Add(-time.Minute), Payload: []byte("second")}
		schedule(t, q, 3, second, gen.Job{ID: "later", Due: now.Add(time.Hour)}, first)
		schedule(t, q, 0, gen.Job{ID: "a", Due: now, Payload: []byte("duplicate")})

		if diff := cmp.Diff([]gen.Job{first, second}, work(t, q, nil)); diff != "" {
			t.Errorf("jobs (-want +got):\n%s", diff)
		}
		if jobs := work(t, q, nil); jobs != nil {
			t.Errorf("then got %v", jobs)
		}
	})
}

func TestWorkersNeverShareAJob(t *testing.T) {
	rdb := redistest.StartAny(t).Client(t)
	q := &Queue{Redis: rdb, Name: "mail", Lease: time.Hour}
	jobs := make([]gen.Job, 200)
	for i := range jobs {
		jobs[i] = gen.Job{ID: strconv.Itoa(i), Due: time.Now().Add(-time.Minute)}
	}
	schedule(t, q, 200, jobs...)

	var handled sync.Map
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for claimed := work(t, q, nil); claimed != nil; claimed = work(t, q, nil) {
				for _, job := range claimed {
					if _, again := handled.Swap(job.ID, true); again {
						t.Errorf("job %s was handled twice", job.ID)
					}
				}
			}
		})
	}
	workers.Wait()
	if left, err := rdb.Keys(t.Context(), "*").Result(); err != nil || len(left) > 0 {
		t.Errorf("keys left: %v, %v", left, err)
	}
}

func TestFailedJobComesBack(t *testing.T) {
	q := &Queue{Redis: redistest.StartAny(t).Client(t), Name: "mail", Lease: 20 * time.Millisecond}
	schedule(t, q, 1, gen.Job{ID: "a", Due: time.Now().Add(-time.Minute)})
	if jobs := work(t, q, errors.New("the mail server is down")); len(jobs) != 1 {
		t.Fatalf("got %v, want one job", jobs)
	}
	redistest.Await(t, "the job to come back", func() bool { return len(work(t, q, nil)) == 1 })
}
