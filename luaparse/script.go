// Package luaparse reads Redis Lua scripts: their text and includes, their
// header, and their syntax tree with exact positions and resolved scopes.
package luaparse

// A File is a file as it was saved, decoded but with its own line ends.
type File struct {
	Path string
	Text string
}

// A Location is a range in a file.
type Location struct {
	File       *File
	Start, End Position
}

// A Position is a place in a file. Line and Column count from 1, Column in bytes.
type Position struct {
	Offset, Line, Column int
}

// A Piece is a stretch of a script's text and the place where it was written.
// Text is what Lua reads; it differs from File.Text[Start:End] only for an
// escape sequence of a Go string.
type Piece struct {
	Text       string
	File       *File
	Start, End int
}

// A Script is the text that a server is sent, and where each part of it came from.
type Script struct {
	File     *File     // the .lua or .go file that holds it
	Text     string    // with includes expanded and "\n" for line ends
	Pieces   []Piece   // the parts of Text, in order
	Header   *Header   // nil if the script has no tags other than @include
	Shebang  *Shebang  // nil if there is no "#!lua" line
	Problems []Problem // what is wrong with its header and includes
}

// A Shebang is a script's "#!lua" line.
type Shebang struct {
	Span
	Flags []string
}

// A Problem is a reason why a script cannot be read.
type Problem struct {
	Span
	Message string
}

func (p *Problem) Error() string { return p.Message }

// Locate returns the place where a span of s.Text was written.
func (s *Script) Locate(span Span) Location { panic("unimplemented") }

// ReadOnly reports whether the script has @readonly or the no-writes flag.
func (s *Script) ReadOnly() bool { panic("unimplemented") }

// Assemble returns the script that pieces of file spell. It follows no includes.
func Assemble(file *File, pieces []Piece) *Script { panic("unimplemented") }

// FromText returns the script that text holds, as if read from path. It follows no includes.
func FromText(path, text string) *Script { panic("unimplemented") }

// Load reads .lua files and returns those that are scripts of their own, in
// order, with includes expanded and named types resolved.
func Load(paths []string) ([]*Script, error) { panic("unimplemented") }

// Parse parses text as Redis does. An error is a [*Problem].
func Parse(text string) (*Chunk, error) { panic("unimplemented") }

// Walk calls visit for node and, if that returns true, for each node below it, in source order.
func Walk(node Node, visit func(Node) bool) { panic("unimplemented") }
