package luaparse

import "time"

// A Type is a TYPE of the header.
type Type struct {
	Span
	Kind       Kind
	Elem       *Type         // OptionalType, ListType, FlatType (a struct) and MapType
	Fields     []Field       // StructType
	Members    []Member      // EnumType
	Unit       time.Duration // DurationType and TimeType
	Fractional bool          // duration(s, float): the number of units may have a fraction
	Name       string        // NamedType; for JSONType the Go type as written
	Decl       *TypeDecl     // NamedType; nil only in a script with problems
}

// A Kind is the outermost form of a [Type].
type Kind int

// The kinds of type.
const (
	StringType Kind = iota
	BytesType
	IntType
	FloatType
	BoolType
	DurationType
	TimeType
	OptionalType
	ListType
	FlatType
	MapType
	StructType
	EnumType
	JSONType
	NamedType
	NoneType
	AnyType
)

// A Field is one position of a struct type.
type Field struct {
	Span
	Name string
	Type *Type
}

// A Member is one value of an enum type. All members of an enum are integers, or none is.
type Member struct {
	Span
	Name    string
	Value   string // as on the wire
	Integer bool
}

// Underlying returns t with names replaced by what they declare, at the outermost level.
func (t *Type) Underlying() *Type { panic("unimplemented") }

// String returns t as it is written in a header.
func (t *Type) String() string { panic("unimplemented") }
