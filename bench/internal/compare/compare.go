// Package compare measures luagen against a peer. The two take turns, so that
// whatever else the machine does falls on both alike.
package compare

import (
	"math"
	"slices"
)

// A Trial does some work and returns a measure of it, such as calls a second.
type Trial func() (float64, error)

// A Result holds medians over all rounds.
type Result struct {
	Ours, Theirs float64
	Ratio        float64 // of ours to theirs within a round
	Low, High    float64 // a 95% confidence interval for Ratio; with under 6 rounds, a weaker one
}

// Run runs both trials in each round, after one round of warming up. They take turns at going first.
func Run(rounds int, ours, theirs Trial) (Result, error) {
	trials := [2]Trial{ours, theirs}
	var measures [2][]float64
	var ratios []float64
	for round := range rounds + 1 {
		var got [2]float64
		for _, i := range [2]int{round % 2, 1 - round%2} {
			var err error
			if got[i], err = trials[i](); err != nil {
				return Result{}, err
			}
		}
		if round > 0 {
			measures[0], measures[1] = append(measures[0], got[0]), append(measures[1], got[1])
			ratios = append(ratios, got[0]/got[1])
		}
	}
	slices.Sort(ratios)
	// The number of ratios below the true median is binomial, with a deviation of √n/2.
	outside := max(int((float64(rounds)-1.96*math.Sqrt(float64(rounds))-1)/2), 0)
	return Result{median(measures[0]), median(measures[1]), median(ratios), ratios[outside], ratios[rounds-1-outside]}, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
