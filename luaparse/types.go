package luaparse

import (
	"strings"
	"time"
)

// A Type is a TYPE of the header. One that could not be read is any, in a script with problems.
type Type struct {
	Span
	Kind       Kind
	Elem       *Type         // OptionalType, ListType, FlatType (a struct) and MapType
	Fields     []Field       // StructType
	Members    []Member      // EnumType
	Unit       time.Duration // DurationType and TimeType
	Fractional bool          // duration(s, float): the number of units may have a fraction
	Name       string        // NamedType; for JSONType the Go type as written
	Decl       *TypeDecl     // NamedType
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
func (t *Type) Underlying() *Type {
	for t.Kind == NamedType {
		t = t.Decl.Type
	}
	return t
}

func (t *Type) isOptional() bool { return t.Underlying().Kind == OptionalType }

// String returns t as it is written in a header.
func (t *Type) String() string {
	switch t.Kind {
	case DurationType, TimeType:
		if t.Fractional {
			return nameOf(builtins, t.Kind) + "(" + nameOf(units, t.Unit) + ", float)"
		}
		return nameOf(builtins, t.Kind) + "(" + nameOf(units, t.Unit) + ")"
	case OptionalType:
		if t.Elem.Elem != nil { // "[]int?" is a list of optional integers
			return "(" + t.Elem.String() + ")?"
		}
		return t.Elem.String() + "?"
	case ListType:
		return "[]" + t.Elem.String()
	case FlatType:
		if t.Elem.Kind == NamedType {
			return "[]flat " + t.Elem.Name
		}
		return "[]flat" + t.Elem.String()
	case MapType:
		return "map[string]" + t.Elem.String()
	case StructType:
		return "{" + joined(t.Fields, func(f Field) string { return f.Name + " " + f.Type.String() }) + "}"
	case EnumType:
		return "enum(" + joined(t.Members, Member.written) + ")"
	case JSONType:
		return "json(" + t.Name + ")"
	case NamedType:
		return t.Name
	}
	return nameOf(builtins, t.Kind)
}

func (m Member) written() string {
	switch {
	case m.Integer:
		return m.Name + "=" + m.Value
	case m.Value == m.Name:
		return m.Name
	case strings.Contains(m.Value, `"`):
		return m.Name + "='" + m.Value + "'"
	}
	return m.Name + `="` + m.Value + `"`
}

func joined[T any](items []T, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return strings.Join(texts, ", ")
}

// nameOf returns the word that stands for value in a table of the grammar.
func nameOf[T comparable](table map[string]T, value T) string {
	for name, v := range table {
		if v == value {
			return name
		}
	}
	return ""
}
