package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// ballast counts as live heap, but is never touched and so takes no memory.
var ballast []byte

// paceCollector has garbage collected after the first 72 MB, and then once per
// 24 MB plus 25% of the live heap, unless the environment says otherwise. Checking
// makes much garbage and keeps little, so Go's way, to wait until the heap has
// doubled, is far too eager in a small run and takes too much memory in a large one.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const percent, ballastSize, firstCollection = 25, 96 << 20, 72 << 20
	const shortRun = 2 * time.Millisecond // needs none of this

	debug.SetGCPercent(-1)
	time.AfterFunc(shortRun, func() {
		ballast = make([]byte, ballastSize)
		preferHugePages(firstCollection)
		debug.SetMemoryLimit(int64(len(ballast)) + firstCollection + 16<<20) // the runtime counts its own memory too
		runtime.AddCleanup(new(*byte), func(struct{}) {
			debug.SetGCPercent(percent)
			debug.SetMemoryLimit(math.MaxInt64)
		}, struct{}{})
	})
}
