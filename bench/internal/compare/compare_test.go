package compare

import "testing"

func TestRun(t *testing.T) {
	var order string
	trial := func(name string, measures ...float64) Trial {
		return func() (float64, error) {
			order += name
			next := measures[0]
			measures = measures[1:]
			return next, nil
		}
	}
	got, err := Run(3, trial("a", 1000, 10, 40, 90), trial("b", 1, 10, 5, 30))
	if want := (Result{Ours: 40, Theirs: 10, Ratio: 3, Low: 1, High: 8}); got != want || err != nil || order != "abbaabba" {
		t.Errorf("got %+v, %v in order %s, want %+v", got, err, order, want)
	}
}

func TestInterval(t *testing.T) {
	next := -1.0 // 0 warms up
	got, err := Run(21, func() (float64, error) { next++; return next, nil }, func() (float64, error) { return 1, nil })
	// The sign test puts the median of 21 values between the 6th and the 16th.
	if got.Low != 6 || got.High != 16 || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}
