// Luagen-vet checks the Redis Lua scripts in Go packages as a part of go vet:
//
//	go vet -vettool="$(which luagen-vet)" ./...
package main

import (
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/luagen/luagen/analyzer"
)

func main() {
	unitchecker.Main(analyzer.Analyzer)
}
