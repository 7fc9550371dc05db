// Package gen holds the functions that luagen generates from the benchmark's scripts.
package gen

//go:generate go run -C ../../.. ./cmd/luagen generate --batch --out bench/calls/gen bench/calls/scripts
