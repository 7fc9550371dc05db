// Luagen checks Redis Lua scripts and turns them into typed Go functions.
// Run "luagen help" for its commands.
package main

import (
	"os"

	"github.com/luagen/luagen/internal/cli"
)

func main() {
	paceCollector()
	os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
}
