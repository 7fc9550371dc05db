package check

import (
	"fmt"
	"slices"

	"github.com/luagen/luagen/internal/flow"
	"github.com/luagen/luagen/internal/redisspec"
	"github.com/luagen/luagen/luaparse"
)

// A pass is one check of one script: what the rules read, and what they report.
type pass struct {
	*flow.Result
	script      *luaparse.Script
	chunk       *luaparse.Chunk
	syntaxError *luaparse.Problem
	servers     redisspec.Servers
	callers     []Caller
	wantsRisky  bool

	rule   *Rule
	drafts []*draft
	blamed map[luaparse.Span]*draft
	looks  map[subject]look // see examined
}

// A level says how sure a rule is.
type level int

const (
	silent  level = iota
	risky         // often deliberate: a warning under --strict only
	mayFail       // wrong for an ordinary state
	fails         // wrong whenever the line is reached
)

// levelOf returns the level that evidence supports.
func levelOf(cause *flow.Cause) level {
	switch {
	case cause == nil:
		return silent
	case cause.Rare:
		return risky
	}
	return mayFail
}

// A draft is a finding that is being written. Its methods do nothing if it is nil.
type draft struct {
	Finding
	level  level
	span   luaparse.Span
	script *luaparse.Script
}

func (p *pass) run(rules ...*Rule) {
	for _, p.rule = range rules {
		p.rule.run(p)
	}
}

// report adds a finding at node. It returns nil if the level is not wanted, or the place is already reported.
func (p *pass) report(l level, node luaparse.Node, format string, args ...any) *draft {
	span := node.Range()
	earlier := p.blamed[span]
	if l == silent || l == risky && !p.wantsRisky {
		return nil
	}
	if earlier != nil && (earlier.level == fails || earlier.Rule == p.rule.Name && earlier.level >= l) {
		return nil
	}
	if earlier != nil && earlier.Rule == p.rule.Name {
		earlier.level = silent
	}
	d := p.reportAt(l, p.script.Locate(span), format, args...)
	d.span = span
	if p.blamed == nil {
		p.blamed = map[luaparse.Span]*draft{}
	}
	p.blamed[span] = d
	return d
}

// reportAt adds a finding at a place outside the script's text.
func (p *pass) reportAt(l level, at luaparse.Location, format string, args ...any) *draft {
	d := &draft{level: l, span: luaparse.Span{Start: -1, End: -1}, script: p.script}
	d.Finding = Finding{Location: at, Rule: p.rule.Name, Severity: Warning, Message: fmt.Sprintf(format, args...)}
	if l == fails {
		d.Severity = Error
	}
	p.drafts = append(p.drafts, d)
	return d
}

// settle keeps later rules from reporting a node, whose fault is part of one that has been reported.
func (p *pass) settle(node luaparse.Node) {
	if p.blamed != nil {
		p.blamed[node.Range()] = &draft{level: fails}
	}
}

// failed reports whether an error has been found so far.
func (p *pass) failed() bool {
	return slices.ContainsFunc(p.drafts, func(d *draft) bool { return d.level == fails })
}

func (p *pass) findings(strict bool) []Finding {
	var findings []Finding
	for _, d := range p.drafts {
		if d.level > risky || d.level == risky && strict {
			findings = append(findings, d.Finding)
		}
	}
	slices.SortStableFunc(findings, compareIdentity)
	return findings
}

// hint says what to write instead.
func (d *draft) hint(format string, args ...any) *draft {
	if d != nil {
		d.Hint = fmt.Sprintf(format, args...)
	}
	return d
}

// note points to another place, unless that is on the finding's own line.
func (d *draft) note(node luaparse.Node, format string, args ...any) *draft {
	if d == nil || node.Range().End == 0 {
		return d
	}
	at := d.script.Locate(node.Range())
	if at.File != d.Location.File || at.Start.Line != d.Location.Start.Line {
		d.Notes = append(d.Notes, Note{at, fmt.Sprintf(format, args...)})
	}
	return d
}

// from points to where a value came from.
func (d *draft) from(origin *flow.Origin) *draft {
	switch {
	case d == nil || origin == nil:
		return d
	case origin.Param != nil:
		return d.note(origin, "%s is declared here", origin.Param.Name)
	case origin.Source == flow.FromCode && origin.Name != "":
		return d.note(origin, "the value comes from %s", origin.Name)
	}
	return d.note(origin, "the value comes from here")
}

// replace adds an edit to the finding's fix.
func (d *draft) replace(span luaparse.Span, text string) *draft {
	if d != nil {
		d.Fix = append(d.Fix, Edit{d.script.Locate(span), text})
	}
	return d
}

// wrap adds edits that put text before and after a node.
func (d *draft) wrap(node luaparse.Node, before, after string) *draft {
	span := node.Range()
	if d != nil {
		// Each edit takes in a character of the node, so that it lands in the same piece of the file.
		text := d.script.Text
		if span.End-span.Start == 1 {
			return d.replace(span, before+text[span.Start:span.End]+after)
		}
		if before != "" {
			d.replace(luaparse.Span{Start: span.Start, End: span.Start + 1}, before+text[span.Start:span.Start+1])
		}
		if after != "" {
			d.replace(luaparse.Span{Start: span.End - 1, End: span.End}, text[span.End-1:span.End]+after)
		}
	}
	return d
}

// always returns the first sighting of each node for which holds is true in every context.
func always[T any, N comparable](sightings []T, node func(T) N, holds func(T) bool) []T {
	var candidates []T
	for _, s := range sightings {
		if holds(s) {
			candidates = append(candidates, s)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	open := make(map[N]bool, len(candidates))
	for _, s := range candidates {
		open[node(s)] = true
	}
	for _, s := range sightings {
		if open[node(s)] && !holds(s) {
			delete(open, node(s))
		}
	}
	return slices.DeleteFunc(candidates, func(s T) bool {
		keep := open[node(s)]
		delete(open, node(s))
		return !keep
	})
}

func testNode(t flow.Test) luaparse.Expr              { return t.Node }
func operationNode(o flow.Operation) *luaparse.Binary { return o.Node }
