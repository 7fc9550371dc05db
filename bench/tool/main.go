// Command tool times luagen's commands beside selene, luacheck and gofmt, and
// beside one another. It builds luagen, so run it inside the bench module.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/luagen/luagen/bench/internal/compare"
)

type options struct {
	scripts, goTree string
	rounds          int
	only            string
}

func main() {
	var o options
	flag.StringVar(&o.scripts, "scripts", "", "compare the checkers on the .lua files in this `folder` (default: 350 made-up ones)")
	flag.StringVar(&o.goTree, "go", "", "the large Go `folder` to check (default: the source of the standard library)")
	flag.IntVar(&o.rounds, "rounds", 11, "how many turns each side gets")
	flag.StringVar(&o.only, "only", "", "measure only the rows whose name contains this `text`")
	flag.Parse()
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "tool:", err)
		os.Exit(1)
	}
}

// run prints a Markdown table, a row at a time.
func run(out io.Writer, o options) error {
	dir, err := os.MkdirTemp("", "luagen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	w, err := newWorkspace(dir, o)
	if err != nil {
		return err
	}

	fmt.Fprintf(out, "%s, %d cores, medians of %d turns\n\n", runtime.Version(), runtime.NumCPU(), o.rounds)
	fmt.Fprintln(out, "| luagen | Beside | Milliseconds | Peak MB | Time ratio | Target |\n|---|---|---|---|---|---|")
	for _, r := range w.rows() {
		if !strings.Contains(r.ours.name+" | "+r.theirs.name, o.only) {
			continue
		}
		figures, err := r.measure(w, o.rounds)
		if err != nil {
			return fmt.Errorf("%s beside %s: %w", r.ours.name, r.theirs.name, err)
		}
		fmt.Fprintf(out, "| %s | %s | %s |\n", r.ours.name, r.theirs.name, figures)
	}
	return nil
}

// measure returns the cells of the row that hold figures.
func (r row) measure(w *workspace, rounds int) (string, error) {
	for _, s := range r.theirs.steps {
		if _, err := exec.LookPath(s.args[0]); err != nil {
			return "| | | not measured: install " + s.args[0], nil
		}
	}
	ours, theirs := &trial{job: r.ours, workspace: w}, &trial{job: r.theirs, workspace: w}
	times, err := compare.Run(rounds, ours.run, theirs.run)
	if err != nil {
		return "", err
	}
	ratio := fmt.Sprintf("%.2f", times.Ratio)
	if times.Ratio < 0.9 {
		ratio += fmt.Sprintf(" (%.1f× faster)", 1/times.Ratio)
	}
	return fmt.Sprintf("%.1f : %.1f | %.0f : %.0f | %s | %s", times.Ours, times.Theirs, ours.megabytes, theirs.megabytes,
		ratio, r.limits.verdict(times.Ratio, ours.megabytes, theirs.megabytes)), nil
}

// limits are the highest figures that are good enough; 0 where there is no target.
type limits struct {
	timeRatio, memoryRatio, megabytes float64
}

func (l limits) verdict(timeRatio, ourMegabytes, theirMegabytes float64) string {
	judge := func(format string, got, limit float64) string {
		switch {
		case limit == 0:
			return ""
		case got > limit:
			format += ", missed"
		}
		return fmt.Sprintf(format, limit)
	}
	verdicts := slices.DeleteFunc([]string{
		judge("%.2f", timeRatio, l.timeRatio),
		judge("memory %.0f", ourMegabytes/theirMegabytes, l.memoryRatio),
		judge("%.0f MB", ourMegabytes, l.megabytes),
	}, func(verdict string) bool { return verdict == "" })
	if len(verdicts) == 0 {
		return "none"
	}
	return strings.Join(verdicts, "; ")
}
