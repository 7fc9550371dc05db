// Package redisspec describes what servers offer to a script: commands, their
// arguments and replies, and the sandbox's globals, by version.
package redisspec

import (
	"iter"
	"time"
)

// Servers is a set of server versions, one bit each.
type Servers uint16

// Default holds every supported server from 7.0 up. All adds Redis 6.2.
var Default, All Servers

// ParseServer returns the set that holds just the named server, such as "redis@6.2" or "valkey@9".
func ParseServer(name string) (Servers, error) { panic("unimplemented") }

// String names the servers for a message, such as "Redis 6.2".
func (s Servers) String() string { panic("unimplemented") }

// Global returns the servers whose sandbox has a global ("unpack") or a library member ("table.getn").
func Global(name string) Servers { panic("unimplemented") }

// Members lists the members of a library on any of the servers, or the globals if library is "".
func Members(library string, on Servers) iter.Seq[string] { panic("unimplemented") }

// A Command is a command or a subcommand.
type Command struct {
	Name     string  // in upper case: "GET", "XGROUP CREATE"
	On       Servers // where it exists
	NoScript Servers // where scripts may not call it
	Write    bool    // read-only scripts may not call it; true for PUBLISH and PFCOUNT
}

// An Arg is what is known of one argument of a call.
type Arg struct {
	Text   string // its text, or how its text begins if not Exact
	Exact  bool
	Number bool // it is certainly a number, so it is no option word
}

// A Call is a list of arguments matched against a command's grammar.
type Call struct {
	Command *Command // nil if the name is not known, or is a module's
	Params  []*Param // the role of each argument, the command's name included; nil where uncertain
	Mistake *Mistake // why every one of the servers refuses the call, if they do
	MinArgs int      // the fewest arguments that could complete the call, the command's name included
	Key     int      // the index of the key that Reply and Effect speak of; 0 if there is no single one
	Effect  Effect
}

// Match reads a call: args[0] is the command's name. If open, any number of unknown arguments follow.
func Match(args []Arg, open bool, on Servers) Call { panic("unimplemented") }

// Reply returns what the call gives to Lua when it succeeds, if Key exists and if it
// does not. They are the same pointer when that makes no difference, and nil when unknown.
func (c *Call) Reply(resp3 bool) (existing, missing *Shape) { panic("unimplemented") }

// An Effect is what a successful call does to the existence of its key.
type Effect int

// The effects.
const (
	Keeps    Effect = iota // it exists afterwards exactly if it did before
	Creates                // it exists afterwards, and so do the members that the call names
	Replaces               // it exists afterwards, whatever its type was: SET
	Shrinks                // it may lose members and so vanish: LPOP, HDEL, EXPIRE
	Deletes                // it is gone: DEL, GETDEL, the source of RENAME
	Changes                // anything may have happened to it
)

// A Param is the role of an argument.
type Param struct {
	Name    string // as in the command's documentation: "seconds", "score"
	Role    Role
	KeyType string        // for a Key: the type that it must have, as TYPE names it; "" for any
	Unit    time.Duration // for a time; else 0
	Instant bool          // the time is a Unix time and not a duration
}

// A Role is what a server takes an argument for.
type Role int

// The roles.
const (
	Text    Role = iota // any string, such as a value, a pattern or a score range
	Word                // the command's name or an option word
	Key                 // a key name
	Member              // a hash field, or a member of a set or sorted set, of the call's Key
	Integer             // must be an integer
	Float               // must be a number
)

// A Mistake is a reason why a call is refused.
type Mistake struct {
	Kind    MistakeKind
	Arg     int    // the argument at fault; 0 for the call as a whole
	Message string // what is wrong: "HINCRBY takes 3 arguments, not 2"
	Hint    string // what to write: "did you mean HEXISTS?", or the command's syntax
}

// A MistakeKind classifies a [Mistake].
type MistakeKind int

// The kinds of mistake.
const (
	UnknownCommand MistakeKind = iota
	WrongArity
	BadOption // an unknown or conflicting option, or a word where a number belongs
)

// A Shape is the set of values that a reply can be in Lua.
type Shape struct {
	Kinds    Kinds
	Min, Max float64       // the range of an Int, or of the number that a Numeric string spells; may be infinite
	Numeric  Kinds         // for a String that always spells a number: Int or Double
	Text     string        // the text of a Status, if it is always the same
	Unit     time.Duration // for a time; else 0
	Instant  bool          // the time is a Unix time and not a duration

	// For an Array:
	Items          []*Shape // the first elements, by position
	Each           []*Shape // the elements after them, repeating: two shapes for WITHSCORES
	MinLen, MaxLen int      // MaxLen is -1 if the arguments' known values give no bound
	Unbounded      bool     // no argument limits the length: it grows with the data
	Pairs          bool     // it is a flat list of names and values, as from HGETALL
}

// Kinds is a set of the forms that a reply takes in Lua.
type Kinds uint16

// The forms of a reply. Nil, True, Double and Other arise only after redis.setresp(3).
const (
	False Kinds = 1 << iota
	Nil
	True
	Int
	String
	Status // {ok = text}
	Array
	Double // {double = number}
	Other  // {map = …}, {set = …} and the rest of RESP3's wrappers
)
