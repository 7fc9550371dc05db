package luaparse

// A Header is the contract that a script declares. Its span runs from the
// start of the first tag's line to the end of the last tag's line.
type Header struct {
	Span
	Name       string // from @name; empty if the file name decides
	NameSpan   Span
	Doc        []string // untagged lines, without their dashes
	Keys, Args []Param
	Returns    *Type // nil if @returns is missing
	ReturnsDoc string
	Errors     []ErrorCode
	Types      []*TypeDecl
	ReadOnly   bool
	Idempotent bool
}

// A Param is one @key or @arg. Its span is that of its name, or of the count that implies it.
type Param struct {
	Span
	Name     string
	Type     *Type // of one element if Variadic; string for a key
	Variadic bool
	Doc      string
}

// An ErrorCode is one @error. Its span is that of the code.
type ErrorCode struct {
	Span
	Code, Doc string
}

// A TypeDecl is one @type. Its span is that of the name, in Script.
type TypeDecl struct {
	Span
	Script *Script
	Name   string
	Type   *Type
	Doc    string
}
