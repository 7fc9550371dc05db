package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// ballast counts as live heap, but is never touched and so takes no memory.
var ballast []byte

// paceCollector has garbage collected once per 24 MB plus 25% of the live heap,
// unless the environment says otherwise. Checking makes much garbage and keeps
// little, so Go's way, to wait until the heap has doubled, is far too eager
// in a small run and takes too much memory in a large one.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const percent, ballastSize, firstCollection = 25, 96 << 20, 32 << 20

	// With the percentage already in force, the ballast itself would start a
	// collection, which short runs can do without. A limit starts the first instead.
	debug.SetGCPercent(-1)
	ballast = make([]byte, ballastSize)
	debug.SetMemoryLimit(int64(len(ballast)) + firstCollection)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}
