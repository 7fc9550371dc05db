package support

import "sync"

// A luaScript is a script and what luagen knows about it.
type luaScript struct {
	name   string // of the Go function
	file   string
	sha    string
	source string

	readOnly   bool // cannot write
	idempotent bool // a second run is harmless
	fusable    bool // several calls can share one EVALSHA

	lines  []luaLines       // where the source came from, if it includes other files
	errors map[string]error // the sentinel for each declared error code

	convert               sync.Once
	shaBytes, sourceBytes []byte
}

// payload returns the source or the SHA, in bytes that all calls share.
func (s *luaScript) payload(withSource bool) []byte {
	s.convert.Do(func() { s.shaBytes, s.sourceBytes = []byte(s.sha), []byte(s.source) })
	if withSource {
		return s.sourceBytes
	}
	return s.shaBytes
}

// luaLines says that from line start on, the source is that of file from line on.
type luaLines struct {
	start int
	file  string
	line  int
}

// locate returns the place where a line of the source was written.
func (s *luaScript) locate(sourceLine int) (file string, line int) {
	file, line = s.file, sourceLine
	for _, l := range s.lines {
		if l.start <= sourceLine {
			file, line = l.file, l.line+sourceLine-l.start
		}
	}
	return file, line
}
