// Package generator turns checked scripts into Go files. It builds them in
// memory and compares them with the output folder; the resulting [Plan] can be
// written or shown as a diff.
package generator

import (
	"errors"
	"io"

	"github.com/luagen/luagen/luaparse"
)

// A Script is a script that passed its checks and has a header with @returns.
type Script struct {
	*luaparse.Script
	Fusable bool // several calls may safely share one EVALSHA
}

// Options say where and what to generate.
type Options struct {
	Dir     string   // the output folder
	Package string   // the package's name; if empty, that of the Go files in Dir, else Dir's own name
	Batch   bool     // also generate Batch and Coalesce
	Sources []string // the files and folders in which the scripts were looked for
}

// Generate returns what must change in opts.Dir for it to hold the Go code of
// scripts. It writes nothing. If a script is at fault, the error is [Problems].
func Generate(scripts []Script, opts Options) (*Plan, error) {
	return nil, errors.New("unimplemented")
}

// A Plan is the difference between the generated files and the output folder.
type Plan struct {
	Changes []Change // in order of path; empty if the folder is up to date
}

// A Change is one file that is not as it should be.
type Change struct {
	Path     string // Options.Dir joined with the file's name
	Kind     Kind
	Old, New []byte // Old is nil for a file to be created, New for an orphan
}

// A Kind says what is wrong with a file.
type Kind string

// The kinds of change.
const (
	Missing  Kind = "missing"
	Changed  Kind = "changed"
	Orphaned Kind = "orphaned"
)

// Write carries out the plan.
func (p *Plan) Write() error { return nil }

// Diff writes the changes to w as a unified diff.
func (p *Plan) Diff(w io.Writer) error { return nil }

// A Problem is a reason, found in a script, why no Go can be generated for it.
type Problem struct {
	Location luaparse.Location
	Message  string
	Other    *luaparse.Location // what it clashes with, if that is in a script too
}

// Problems is the error that lists every [Problem], in the order of the scripts.
type Problems []Problem

func (p Problems) Error() string { return p[0].Message }
