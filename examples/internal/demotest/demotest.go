// Package demotest tests the example programs.
package demotest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/luagen/luagen/examples/internal/demo"
	"github.com/luagen/luagen/internal/redistest"
)

// Prints runs a program with no set-up, on a server and on a cluster, and holds its output to a regular expression.
func Prints(t *testing.T, program demo.Program, pattern string) {
	runOn := func(t *testing.T, addr string) {
		var out strings.Builder
		if err := demo.Run(t.Context(), addr, program, &out); err != nil {
			t.Fatal(err)
		}
		if !regexp.MustCompile("^" + pattern + "$").MatchString(out.String()) {
			t.Errorf("printed:\n%s\nwant:\n%s", &out, pattern)
		}
	}
	t.Run("embedded", func(t *testing.T) { runOn(t, "") })
	t.Run("server", func(t *testing.T) { runOn(t, redistest.Start(t).Addr) })
	t.Run("cluster", func(t *testing.T) { runOn(t, redistest.Start(t).Cluster(t).Masters[0].Addr) })
}
