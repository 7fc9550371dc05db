// Command calls compares the speed of generated calls with that of hand-written
// ones, on a server that it starts: the first in LUAGEN_TEST_SERVERS, else the one on PATH.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"

	"github.com/luagen/luagen/bench/calls/gen"
	"github.com/luagen/luagen/bench/internal/compare"
	"github.com/luagen/luagen/internal/redistest"
)

type options struct {
	rounds int
	turn   time.Duration
	only   string
}

func main() {
	var o options
	flag.IntVar(&o.rounds, "rounds", 21, "how many turns each side gets")
	flag.DurationVar(&o.turn, "turn", 150*time.Millisecond, "the length of a turn")
	flag.StringVar(&o.only, "only", "", "measure only the rows whose name contains this `text`")
	flag.Parse()
	if o.rounds < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "calls:", err)
		os.Exit(1)
	}
}

// A row is one comparison.
type row struct {
	workload     workload
	callers      int
	ours, theirs contender
	target       float64 // the lowest ratio that is good enough; 0 if there is none
}

func (r row) String() string {
	return fmt.Sprintf("%s, %s, callers: %d", r.ours.name, r.workload.name, r.callers)
}

func rows(rdb *redis.Client, auto *redis.AutoPipeliner, rue rueidis.Client) []row {
	var (
		plain    = generated("plain call", rdb)
		coalesce = generated("Coalesce", gen.Coalesce(rdb))
		run      = scriptRun("Script.Run", rdb)
	)
	return []row{
		{increment, 1, plain, run, 1},
		{tokenBucket, 1, plain, run, 1},
		{longList, 1, plain, run, 1},
		{increment, 256, coalesce, rueidisExec(rue), 2},
		{tokenBucket, 256, coalesce, rueidisExec(rue), 1.3},
		{increment, 256, withDeadline(coalesce), withDeadline(rueidisExec(rue)), 0},
		{increment, 256, coalesce, scriptRun("AutoPipeliner", auto), 0},
		{tokenBucket, 256, coalesce, scriptRun("AutoPipeliner", auto), 0},
		{increment, 16, coalesce, rueidisExec(rue), 1},
		{tokenBucket, 16, coalesce, rueidisExec(rue), 1},
		{increment, 1, coalesce, plain, 0.95},
		{tokenBucket, 1, coalesce, plain, 0.95},
		{increment, 1, batch(rdb), pipeline(rdb), 1},
		{tokenBucket, 1, batch(rdb), pipeline(rdb), 1},
	}
}

// run prints a Markdown table, a row at a time.
func run(ctx context.Context, out io.Writer, o options) error {
	dir, err := os.MkdirTemp("", "luagen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, err := redistest.Launch(dir)
	if err != nil {
		return err
	}
	defer server.Kill()

	rdb := redis.NewClient(&redis.Options{Addr: server.Addr})
	defer rdb.Close()
	auto, err := rdb.AutoPipeline()
	if err != nil {
		return err
	}
	rue, err := rueidis.NewClient(rueidis.ClientOption{InitAddress: []string{server.Addr}})
	if err != nil {
		return err
	}
	defer rue.Close()

	fmt.Fprintf(out, "%v, %s, %d cores, medians of %d turns of %v\n\n", server, runtime.Version(), runtime.NumCPU(), o.rounds, o.turn)
	fmt.Fprintln(out, "| luagen | Peer | Calls a second | Allocations a call | Ratio (95% interval) | Target |\n|---|---|---|---|---|---|")
	for _, r := range rows(rdb, auto, rue) {
		if !strings.Contains(r.String(), o.only) {
			continue
		}
		ours, theirs := &trial{r, r.ours, rdb, o.turn, 0}, &trial{r, r.theirs, rdb, o.turn, 0}
		result, err := compare.Run(o.rounds,
			func() (float64, error) { return ours.run(ctx) },
			func() (float64, error) { return theirs.run(ctx) })
		if err != nil {
			return fmt.Errorf("%v: %w", r, err)
		}
		fmt.Fprintf(out, "| %v | %s | %.1fk : %.1fk | %.1f : %.1f | %.2f (%.2f–%.2f) | %s |\n", r, r.theirs.name,
			result.Ours/1000, result.Theirs/1000, ours.allocations, theirs.allocations,
			result.Ratio, result.Low, result.High, verdict(result, r.target))
	}
	return nil
}

// verdict calls a result level with its target if the noise leaves open which is higher.
func verdict(result compare.Result, target float64) string {
	switch {
	case target == 0:
		return "none"
	case result.High < target:
		return fmt.Sprintf("%.2f, missed", target)
	case result.Low < target:
		return fmt.Sprintf("%.2f, level", target)
	}
	return fmt.Sprintf("%.2f, met", target)
}
