package luaparse

import "iter"

// A declaration is a @type, whose TYPE is read when it is first needed.
type declaration struct {
	TypeDecl
	extent
	header *headerReader
	at     cursor // before the TYPE
	state  declarationState
}

type declarationState int

const (
	unread declarationState = iota
	beingRead
	sound
	faulty
)

// declare records the name of a @type.
func (r *headerReader) declare(c *comment) {
	at := c.arguments(r.script.Text)
	name, span := at.name("the name of the type")
	switch {
	case isBuiltin(name), name == "flat":
		panic(problemf(span, "%s is built in; give the type another name", name))
	case r.byName[name] != nil:
		panic(problemf(span, "the script already has @type %s", name))
	case len(r.declared) == maxParams:
		panic(tooMany(span, "types"))
	case r.byName == nil:
		r.byName = map[string]*declaration{}
	}
	at.skipSpace()
	at.accept("=")
	d := &declaration{TypeDecl: TypeDecl{Span: span, Script: r.script, Name: name}, header: r, at: at}
	r.declared, r.byName[name] = append(r.declared, d), d
}

// A typeScope finds the @type that a name stands for: the script's own, else
// one from its folder, else one from any script that is loaded with it.
type typeScope struct {
	inFolder map[string]map[string]*declaration
	anywhere map[string]*declaration
	nesting  int // declarations that are being read

	// neighbours returns the scripts of a folder that are not loaded. With
	// them, a script means the same whether it is checked alone or with the rest.
	neighbours func(folder string) []*headerReader
	searched   map[string]bool
}

// readHeaders reads the headers of scripts that share their types.
func readHeaders(readers []*headerReader, neighbours func(folder string) []*headerReader) {
	types := &typeScope{
		inFolder:   map[string]map[string]*declaration{},
		anywhere:   map[string]*declaration{},
		neighbours: neighbours,
		searched:   map[string]bool{},
	}
	for _, r := range readers {
		types.addToFolder(r)
		addDeclarations(types.anywhere, r)
	}
	for _, r := range readers {
		r.read()
	}
}

func (s *typeScope) addToFolder(r *headerReader) {
	if r.types = s; len(r.declared) == 0 {
		return
	}
	if s.inFolder[r.folder] == nil {
		s.inFolder[r.folder] = map[string]*declaration{}
	}
	addDeclarations(s.inFolder[r.folder], r)
}

// addDeclarations adds those of r's types whose names are new.
func addDeclarations(byName map[string]*declaration, r *headerReader) {
	for _, d := range r.declared {
		if byName[d.Name] == nil {
			byName[d.Name] = d
		}
	}
}

// find returns the declaration of a name that r's script uses, or nil.
func (s *typeScope) find(r *headerReader, name string) *declaration {
	if s.findNear(r, name) == nil && !isBuiltin(name) && s.neighbours != nil && !s.searched[r.folder] {
		s.searched[r.folder] = true
		for _, neighbour := range s.neighbours(r.folder) {
			s.addToFolder(neighbour)
		}
	}
	return s.findLoaded(r, name)
}

// findLoaded is like find, but reads no files.
func (s *typeScope) findLoaded(r *headerReader, name string) *declaration {
	if d := s.findNear(r, name); d != nil {
		return d
	}
	return s.anywhere[name]
}

func (s *typeScope) findNear(r *headerReader, name string) *declaration {
	if d := r.byName[name]; d != nil {
		return d
	}
	return s.inFolder[r.folder][name]
}

// names returns the built-in types and those of r's folder.
func (s *typeScope) names(r *headerReader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range builtins {
			if !yield(name) {
				return
			}
		}
		for name := range s.inFolder[r.folder] {
			if !yield(name) {
				return
			}
		}
	}
}

// resolve reads the TYPE of a declaration, unless that has been done.
func (s *typeScope) resolve(d *declaration) {
	if d.state != unread {
		return
	}
	d.state, d.Type = beingRead, &Type{Span: d.Span, Kind: AnyType}
	s.nesting++
	problem := attempt(func() {
		reader := d.header.typeReader(&d.at)
		d.Type, d.extent = reader.result(), reader.extent
		d.Doc = d.at.description()
	})
	s.nesting--
	if d.state = sound; problem != nil {
		d.state = faulty
		d.Script.report(problem)
	}
}

// use resolves a declaration that a script names at span, and refuses one that cannot be used.
func (s *typeScope) use(d *declaration, user *Script, span Span) {
	if d.state == unread && s.nesting > maxTypeDepth {
		panic(typeTooDeep(span))
	}
	switch s.resolve(d); {
	case d.state == beingRead:
		panic(problemf(span, "the type %s contains itself; a reply of unbounded depth needs any or json(T)", d.Name))
	case d.state == faulty && d.Script == user:
		panic(alreadyReported)
	case d.state == faulty:
		at := d.Script.Locate(d.Span)
		panic(problemf(span, "the type %s has an error, at %s:%d", d.Name, at.File.Path, at.Start.Line))
	}
}

// alreadyReported ends the reading of a tag because of a problem that its script has elsewhere.
var alreadyReported = new(Problem)
