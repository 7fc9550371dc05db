package generator

import (
	"cmp"
	"fmt"
	"go/types"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/luagen/luagen/internal/parallel"
)

// A draft is a file that has yet to be rendered.
type draft struct {
	name, source string
	render       func(io.Writer) error
}

// render returns the files of the package.
func (p *goPackage) render() ([]file, error) {
	if len(p.scripts) == 0 {
		return nil, nil
	}
	drafts := append([]draft{{name: sharedFile, render: p.shared.Render}}, p.scripts...)
	uses := map[string]bool{}
	files, err := p.renderAll(drafts, p.imports, uses)
	if err != nil {
		return nil, err
	}

	drafts = nil
	for name, text := range pruneSupport(p.support, uses) {
		drafts = append(drafts, draft{name: name, render: func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		}})
	}
	support, err := p.renderAll(drafts, p.supportImports, uses)
	if err != nil {
		return nil, err
	}
	return append(files, support...), p.checkOwnDeclarations(uses)
}

// renderAll renders drafts, and adds the identifiers in them to uses.
func (p *goPackage) renderAll(drafts []draft, imports map[string]imported, uses map[string]bool) ([]file, error) {
	var mu sync.Mutex
	var firstErr error
	files := parallel.Map(drafts, func(d draft) file {
		var decls strings.Builder
		renderErr := d.render(&decls)
		body, needed, names := qualify(decls.String(), imports)
		f, err := p.out.newFile(d.name, d.source, needed, body)

		mu.Lock()
		defer mu.Unlock()
		firstErr = cmp.Or(firstErr, renderErr, err)
		for _, name := range names {
			uses[name] = true
		}
		return f
	})
	return files, firstErr
}

// checkOwnDeclarations refuses a declaration of the user's that would change the meaning of generated code.
func (p *goPackage) checkOwnDeclarations(uses map[string]bool) error {
	for _, name := range slices.Sorted(maps.Keys(p.out.declared)) {
		at := p.out.declared[name].position
		_, ours := p.scope[name]
		switch {
		case !uses[name]:
		case types.Universe.Lookup(name) != nil:
			return fmt.Errorf("%s: this %s hides Go's own, which the generated code needs: rename it, or generate into another package", at, name)
		case ours:
			return fmt.Errorf("%s: the generated code declares %s too: rename this one, or generate into another package", at, name)
		}
	}
	return nil
}
