// Package gen holds generated code beside some of the user's own.
package gen

// Labels travel as JSON.
type Labels map[string]string

// Generated code must keep clear of these names.
var json, reserveScript = "an import", "a private name"
