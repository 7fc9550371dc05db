package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A job is the commands that are timed together.
type job struct {
	name    string
	prepare func() error // writes what they read, before each turn
	steps   []step
}

// A step is a command line. If it has a proof, it has done its work when it
// prints that near the end, whatever its exit status; otherwise when it succeeds.
type step struct {
	args  []string
	proof string
}

// A trial runs a job again and again.
type trial struct {
	job
	*workspace
	megabytes float64 // the most memory that any step has held
}

// run returns how many milliseconds the job took.
func (t *trial) run() (float64, error) {
	if err := errors.Join(os.RemoveAll(t.scratch), t.prepare()); err != nil {
		return 0, err
	}
	var total time.Duration
	for _, s := range t.steps {
		took, megabytes, err := t.execute(s)
		if err != nil {
			return 0, err
		}
		total, t.megabytes = total+took, max(t.megabytes, megabytes)
	}
	return total.Seconds() * 1000, nil
}

// execute runs a step. Its output goes to a file, so that reading it takes no core from the step.
func (w *workspace) execute(s step) (took time.Duration, megabytes float64, err error) {
	log, err := os.Create(filepath.Join(w.dir, "log"))
	if err != nil {
		return 0, 0, err
	}
	defer log.Close()
	cmd := exec.Command(s.args[0], s.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.dir, log, log
	start := time.Now()
	runErr := cmd.Run()
	took = time.Since(start)

	// Only the end is read, since Linux counts this process's peak memory toward its children's.
	info, err := log.Stat()
	if err != nil {
		return 0, 0, err
	}
	printed := make([]byte, min(info.Size(), 4096))
	if _, err := log.ReadAt(printed, info.Size()-int64(len(printed))); err != nil {
		return 0, 0, err
	}
	if s.proof == "" && runErr != nil || !bytes.Contains(printed, []byte(s.proof)) {
		return 0, 0, fmt.Errorf("%s did not do its work (%v):\n%s", cmd, cmd.ProcessState, printed)
	}
	return took, peakMegabytes(cmd.ProcessState), nil
}
