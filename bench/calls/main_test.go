package main

import (
	"strings"
	"testing"
	"time"

	"github.com/luagen/luagen/bench/internal/compare"
	"github.com/luagen/luagen/internal/redistest"
)

func TestEveryRowRuns(t *testing.T) {
	redistest.Start(t) // skips the test if there is no server
	var out strings.Builder
	if err := run(t.Context(), &out, options{rounds: 1, turn: time.Millisecond}); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Count(out.String(), "callers: "), len(rows(nil, nil, nil)); got != want {
		t.Errorf("got %d rows, want %d:\n%s", got, want, &out)
	}
}

func TestWrongReplyIsNoticed(t *testing.T) {
	var c caller
	if c.check(1, nil) != nil || c.check(3, nil) == nil || c.checkList(listItems[1:], nil) == nil {
		t.Error("replies are not checked")
	}
}

func TestVerdict(t *testing.T) {
	for target, want := range map[float64]string{0: "none", 1: "1.00, met", 2: "2.00, level", 3: "3.00, missed"} {
		if got := verdict(compare.Result{Low: 1.5, High: 2.5}, target); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
