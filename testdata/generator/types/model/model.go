// Package model stands for another package of the user's.
package model

// A Job travels as JSON.
type Job struct {
	ID       string
	Priority float64
}
