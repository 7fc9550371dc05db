package luaparse

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// builtins holds the words that begin a type.
var builtins = map[string]Kind{
	"string": StringType, "bytes": BytesType, "int": IntType, "float": FloatType, "bool": BoolType,
	"duration": DurationType, "time": TimeType, "map": MapType, "enum": EnumType, "json": JSONType,
	"none": NoneType, "any": AnyType,
}

// typeSynonyms holds what to write for the types of Go, Lua and other languages.
var typeSynonyms = map[string]string{
	"integer": "int", "long": "int", "int8": "int", "int16": "int", "int32": "int", "int64": "int",
	"uint": "int", "uint8": "int", "uint16": "int", "uint32": "int", "uint64": "int",
	"number": "int or float", "double": "float", "float32": "float", "float64": "float",
	"boolean": "bool", "str": "string", "byte": "bytes", "nil": "none", "void": "none", "interface": "any",
	"table": "[]T, map[string]T or {name T, ...}", "array": "[]T", "list": "[]T", "struct": "{name T, ...}",
}

var units = map[string]time.Duration{"s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond}

func isBuiltin(word string) bool {
	_, ok := builtins[word]
	return ok
}

// startsType reports whether what comes next can only be meant as a type.
func (c cursor) startsType() bool {
	parentheses, _ := c.take(func(r rune) bool { return r == '(' })
	if c.has("[]") || c.has("{") || c.accept("*") && beginsWith(c.rest(), isLetter) {
		return true
	}
	word, _ := c.word()
	return isBuiltin(word) && (parentheses == "" || !c.has(" "))
}

// A typeReader reads one TYPE:
//
//	type    = "[]" type | "[]" "flat" simple | "map[string]" type | simple ["?"]
//	simple  = word | ("duration" | "time") "(" unit ["," "float"] ")" | "json(" Go type ")"
//	        | "{" name type {"," name type} "}" | "enum(" member {"," member} ")" | "(" type ")"
//	member  = name ["=" (integer | word | quoted)]
type typeReader struct {
	*cursor
	header *headerReader
	level  int
	extent
}

// An extent is how large a type is with its named types written out.
type extent struct{ depth, size int }

func (r *headerReader) typeReader(at *cursor) *typeReader { return &typeReader{cursor: at, header: r} }

// result reads the type of a @returns or a @type, which alone may be none.
func (r *typeReader) result() *Type {
	t := r.anyType()
	after := *r.cursor
	if after.skipSpace(); after.has("|") {
		panic(problemf(Span{after.pos, after.pos + 1}, "a type has no alternatives; write T? for a value that may be nil, or enum(...)"))
	} else if after.has("?") {
		panic(problemf(Span{after.pos, after.pos + 1}, "one '?' goes directly after its type"))
	} else if r.has(",") {
		panic(problemf(Span{r.pos, r.pos + 1}, "several values are a struct, as in {count int, ttl duration(ms)}; a description is set off with spaces"))
	}
	return t
}

// argument reads the type of an @arg, or of each element if that is variadic.
func (r *typeReader) argument(variadic bool) *Type {
	t := r.result()
	if reason := unsendable(t, variadic); reason != "" {
		panic(problemf(t.Span, "%s", reason))
	}
	return t
}

// unsendable says why values of a type cannot be sent in ARGV, or returns "".
func unsendable(t *Type, variadic bool) string {
	switch t = t.Underlying(); t.Kind {
	case OptionalType:
		if variadic {
			return "nothing in a variadic argument can be optional, since each value has its position"
		}
		return unsendable(t.Elem, false)
	case StructType:
		if !variadic {
			return "a struct cannot be sent as one argument; give each field an @arg, or use a variadic argument (name... TYPE) or json(T)"
		}
		for _, field := range t.Fields {
			if reason := unsendable(field.Type, true); reason != "" {
				return reason
			}
		}
	case ListType, FlatType, MapType:
		return "a list or a map cannot be sent as an argument; use a variadic argument (name... TYPE) or json(T)"
	case NoneType, AnyType:
		return t.String() + " cannot be sent as an argument; write string, or what the script expects"
	}
	return ""
}

// part reads a type inside another.
func (r *typeReader) part() *Type { return refuseNone(r.anyType()) }

func refuseNone(t *Type) *Type {
	if t.Underlying().Kind == NoneType {
		panic(problemf(t.Span, "none can only be the whole result; write any for a value that does not matter"))
	}
	return t
}

func (r *typeReader) anyType() *Type {
	r.skipSpace()
	r.level++
	t := &Type{Span: Span{Start: r.pos}}
	r.grow(extent{size: 1}, Span{r.pos, min(r.pos+1, len(r.text))})
	r.simple(t)
	if t.End = r.pos; r.accept("?") {
		if refuseNone(t).isOptional() {
			panic(problemf(Span{t.Start, r.pos}, "this type is optional already; remove the '?'"))
		}
		t = &Type{Span: Span{t.Start, r.pos}, Kind: OptionalType, Elem: t}
	}
	r.level--
	return t
}

// grow counts a part at the present level, and holds the whole to the limits.
func (r *typeReader) grow(part extent, span Span) {
	r.depth, r.size = max(r.depth, r.level+part.depth), r.size+part.size
	if r.depth > maxTypeDepth {
		panic(typeTooDeep(span))
	}
	if r.size > maxTypeSize {
		panic(problemf(span, "this type has more parts than luagen's limit of %d", maxTypeSize))
	}
}

func typeTooDeep(span Span) *Problem {
	return problemf(span, "this type is nested deeper than luagen's limit of %d levels", maxTypeDepth)
}

// simple fills in t with all but a '?' after it.
func (r *typeReader) simple(t *Type) {
	switch {
	case r.accept("[]"):
		r.list(t)
	case r.accept("{"):
		r.fields(t)
	case r.accept("("):
		start := t.Start
		*t = *r.part()
		t.Start = start
		r.expect(")")
	case r.has("*"):
		panic(problemf(Span{r.pos, r.pos + 1}, "a value that may be absent is written T?, not *T"))
	default:
		word, span := r.name("a type")
		if kind, ok := builtins[word]; ok {
			t.Kind = kind
			r.builtin(t, word, span)
		} else {
			r.named(t, word, span)
		}
		if r.has("[]") {
			panic(problemf(Span{span.Start, r.pos + 2}, "a list is written as in Go: []%s", t))
		}
	}
}

func (r *typeReader) builtin(t *Type, word string, span Span) {
	opening := func(bracket, example string) {
		if r.skipSpace(); !r.accept(bracket) {
			panic(problemf(span, "%s is written as in %s", word, example))
		}
	}
	switch t.Kind {
	case DurationType, TimeType:
		opening("(", word+"(ms), with the unit that the script uses: s, ms, us or ns")
		r.unit(t)
	case MapType:
		opening("[", "map[string]int")
		if key, span := r.name("string"); key != "string" {
			panic(problemf(span, "the keys of a map are strings; write map[string], or []flat{key T, value T}"))
		}
		r.expect("]")
		t.Elem = r.part()
	case EnumType:
		opening("(", "enum(ok=1, full=0) or enum(active, paused)")
		r.members(t)
	case JSONType:
		opening("(", "json(Job) or json(example.com/app/model.Job), with a Go type")
		r.goType(t)
	}
}

func (r *typeReader) named(t *Type, word string, span Span) {
	types := r.header.types
	d := types.find(r.header, word)
	if d == nil {
		panic(r.header.unknownType(word, span))
	}
	types.use(d, r.header.script, span)
	r.grow(d.extent, span)
	t.Kind, t.Name, t.Decl = NamedType, word, &d.TypeDecl
}

func (r *headerReader) unknownType(word string, span Span) *Problem {
	if synonym, ok := typeSynonyms[strings.ToLower(word)]; ok {
		return problemf(span, "unknown type %s; did you mean %s?", quote(word), synonym)
	}
	otherwise := "declare it with @type, or write one of " + strings.Join(slices.Sorted(maps.Keys(builtins)), ", ")
	return problemf(span, "unknown type %s; %s", quote(word), suggest(word, r.types.names(r), otherwise))
}

func (r *typeReader) list(t *Type) {
	after := *r.cursor
	after.skipSpace()
	word, _ := after.word()
	if word == "byte" {
		panic(problemf(Span{t.Start, after.pos}, "Go's []byte is written bytes"))
	} else if word != "flat" {
		t.Kind, t.Elem = ListType, r.part()
		return
	}
	*r.cursor = after
	t.Kind, t.Elem = FlatType, r.part()
	if t.Elem.Kind == OptionalType && r.text[r.pos-1] == '?' { // it can only be meant for the list
		t.Elem, r.pos = t.Elem.Elem, r.pos-1
	}
	if t.Elem.Underlying().Kind != StructType {
		panic(problemf(t.Elem.Span, "[]flat needs a struct that is not optional, as in []flat{member string, score float}"))
	}
}

// items reads a list that is separated by commas, up to and with its closing bracket.
func (r *typeReader) items(closing string, item func()) {
	for {
		r.skipSpace()
		item()
		r.skipSpace()
		more := r.accept(",")
		if r.skipSpace(); r.accept(closing) {
			return
		} else if !more || r.atEnd() {
			r.expected("',' or '" + closing + "'")
		}
	}
}

func (r *typeReader) fields(t *Type) {
	t.Kind = StructType
	seen := map[string]bool{}
	r.items("}", func() {
		name, span := r.name("the name of a field")
		if seen[name] {
			panic(problemf(span, "the struct already has a field %s", quote(name)))
		}
		seen[name] = true
		r.accept(":")
		if r.skipSpace(); r.has(",") || r.has("}") {
			panic(problemf(span, "a field has a name and a type, as in {count int}"))
		}
		t.Fields = append(t.Fields, Field{span, name, r.part()})
	})
}

func (r *typeReader) unit(t *Type) {
	r.skipSpace()
	word, span := r.name("a unit: s, ms, us or ns")
	if t.Unit = units[word]; t.Unit == 0 {
		panic(problemf(span, "unknown unit %s; write s, ms, us or ns", quote(word)))
	}
	if r.skipSpace(); r.accept(",") {
		r.expect("float")
		t.Fractional = true
	}
	r.expect(")")
}

func (r *typeReader) members(t *Type) {
	names, values := map[string]bool{}, map[string]bool{}
	r.items(")", func() {
		m := r.member()
		r.grow(extent{size: 1}, m.Span)
		switch {
		case names[m.Name]:
			panic(problemf(m.Span, "the enum already has a member %s", quote(m.Name)))
		case values[m.Value]:
			panic(problemf(m.Span, "another member already has the value %s", quote(m.Value)))
		case len(t.Members) > 0 && m.Integer != t.Members[0].Integer:
			panic(problemf(m.Span, "either every member of an enum has an integer, or none has"))
		}
		names[m.Name], values[m.Value] = true, true
		t.Members = append(t.Members, m)
	})
}

func (r *typeReader) member() Member {
	name, span := r.name("the name of a member, as in enum(ok=1) or enum(active)")
	m := Member{Span: span, Name: name, Value: name}
	if r.skipSpace(); !r.accept("=") {
		return m
	}
	r.skipSpace()
	if text, ok := r.quoted(); ok {
		m.Value = text
		return m
	}
	if beginsWith(r.rest(), isLetter) {
		m.Value, _ = r.word()
		return m
	}
	numeral, span := r.take(func(c rune) bool { return c == '-' || c == '+' || c == '.' || isLetter(c) || unicode.IsDigit(c) })
	if numeral == "" {
		r.expected("an integer or a quoted text")
	}
	n, err := strconv.ParseInt(numeral, 10, 64)
	if err != nil || n <= -1<<53 || n >= 1<<53 {
		panic(problemf(span, "%s is not a decimal integer that Lua holds exactly; put it in quotes if it is a string", quote(numeral)))
	}
	m.Value, m.Integer = strconv.FormatInt(n, 10), true
	return m
}

// goType reads the T of json(T). Whether Go has such a type is for the generator to say.
func (r *typeReader) goType(t *Type) {
	r.skipSpace()
	t.Name, _ = r.take(func(c rune) bool { return isLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("*[]./-~+", c) })
	if t.Name == "" || r.has("{") {
		r.expected("the name of a Go type, as in json(Job) or json([]string)")
	}
	r.expect(")")
}
