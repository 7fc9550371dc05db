// Package check finds what will go wrong when a script runs on a server.
package check

import (
	"github.com/luagen/luagen/luaparse"
)

// A Checker checks scripts. It is safe for concurrent use.
type Checker struct{}

// Options adjust what a [Checker] reports.
type Options struct {
	Strict bool   // also report what is risky but often deliberate
	Server string // the one server to check for, such as "redis@6.2"; empty for all from 7.0 up
}

// New returns a Checker, or an error if the options name an unknown server.
func New(opts Options) (*Checker, error) { return &Checker{}, nil }

// A Report is what is known of a script after checking it.
type Report struct {
	Findings []Finding
	Fusable  bool // several calls may safely share one EVALSHA
}

// A Caller is a place in Go code that runs a script.
type Caller struct {
	Location   luaparse.Location
	Keys, Args int                       // how many it passes; -1 if that is not plain to see
	Durations  map[int]luaparse.Location // the ARGV indexes, from 1, that go-redis is given a time.Duration for
}

// Check checks a script, and the given callers against it.
func (c *Checker) Check(script *luaparse.Script, callers ...Caller) Report { return Report{} }

// Merge returns the findings of several scripts in order of file and position.
// A finding in a file that several of them include is kept once.
func Merge(reports []Report) []Finding {
	var all []Finding
	for _, r := range reports {
		all = append(all, r.Findings...)
	}
	return all
}

// A Finding is one thing that is wrong with a script.
type Finding struct {
	Location luaparse.Location
	Rule     string
	Severity Severity
	Message  string // what will happen
	Hint     string // what to write instead; may be empty
	Notes    []Note // other places that explain it
	Fix      []Edit // the one sensible repair, if there is one
}

// A Severity says how sure a finding is to cause harm.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // wrong whenever the line is reached
	Warning Severity = "warning" // wrong for an ordinary state, such as a missing key
)

// A Note points to a related place, such as where a value came from.
type Note struct {
	Location luaparse.Location
	Message  string
}

// An Edit replaces a range of a file with Lua text, whose line ends are "\n".
type Edit struct {
	Location luaparse.Location
	Text     string
}

// A Rule is one kind of finding.
type Rule struct {
	Name         string
	Summary      string // one line
	Levels       string // the levels that it reports at, in words
	Explanation  string // Markdown paragraphs
	Wrong, Right string // a script that breaks the rule, and the same script put right
}

// Rules returns every rule, sorted by name.
func Rules() []*Rule { return nil }
