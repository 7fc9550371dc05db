package support

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// ErrOutcomeUnknown is matched by the error of a call that may have reached the
// server but got no reply. The script may or may not have run.
var ErrOutcomeUnknown = errors.New("outcome unknown")

// A ScriptError is an error that a script raised or returned.
// What the script wrote before that point stays written.
type ScriptError struct {
	Script  string // the name of the Go function
	File    string // the script's file, or the included file that holds Line
	Line    int    // 0 for a returned error, whose line no server reports
	Message string // without the server's framing

	causes []error
}

func (e *ScriptError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s: %s", e.Script, e.File, e.Message)
	}
	return fmt.Sprintf("%s: %s:%d: %s", e.Script, e.File, e.Line, e.Message)
}

// Unwrap returns the server's error and, if its code is declared, the sentinel for it.
func (e *ScriptError) Unwrap() []error { return e.causes }

func (s *luaScript) newError(reply error) *ScriptError {
	message, line := luaParseError(reply)
	e := &ScriptError{Script: s.name, Message: message, causes: []error{reply}}
	e.File, e.Line = s.locate(line)
	if sentinel, ok := s.errors[luaErrorCode.FindString(message)]; ok {
		e.causes = append(e.causes, sentinel)
	}
	return e
}

var (
	luaErrorCode = regexp.MustCompile(`^[\w-]+`)

	// luaErrorFrame takes apart an error of Redis 6.2, Redis 7 and later, Valkey or miniredis.
	luaErrorFrame = regexp.MustCompile(`(?s)^` +
		`(?:ERR |Error (?:running|compiling) script \(.*?\): |@enable_strict_lua:\d+: |` +
		`(?:@?user_script|<string>)?: ?(\d+): -?)*` +
		`(.*?)` +
		`(?: script: (?:\w+, )?on @(?:user_script:(\d+)|\S+)\.|\s+stack traceback:.*)?\s*$`)

	// A server's refusals to start a script. They are told by their wording,
	// since a script may give its own errors the same codes.
	luaPassingRefusal = regexp.MustCompile(`^(?:LOADING \w+ is loading|TRYAGAIN (?:Multiple keys|Slot is being)|` +
		`CLUSTERDOWN (?:The cluster is down|Hash slot not served)|MASTERDOWN Link with|NOREPLICAS Not enough good|` +
		`READONLY (?:You can't write against|Can not run script)|max number of clients)`)
	luaLastingRefusal = regexp.MustCompile(`^(?:NOSCRIPT No matching script|(?:MOVED|ASK) \d+ \S*:\d+$|CROSSSLOT Keys in|` +
		`NOPERM .*(?i:no permissions)|NOAUTH Authentication|WRONGPASS invalid|BUSY \w+ is busy running|` +
		`OOM (?:command not|allow-oom)|MISCONF |EXECABORT Transaction|redis: transaction failed|` +
		`Can not (?:run|execute a) script|unknown command .(?i:eval))`)

	// A server that refuses MULTI still runs the commands after it, one by one.
	luaMultiRefusal = regexp.MustCompile(`^(?:NOPERM .* run the|ERR unknown command) .multi\b`)
)

// luaParseError returns the bare message of an error reply and the line of the source that it names, or 0.
func luaParseError(err error) (message string, line int) {
	var reply redis.Error
	if !errors.As(err, &reply) {
		return "", 0
	}
	m := luaErrorFrame.FindStringSubmatch(reply.Error())
	if m[1] == "" {
		m[1] = m[3]
	}
	line, _ = strconv.Atoi(m[1])
	return m[2], line
}

func luaIsReply(err error) bool {
	var reply redis.Error
	return errors.As(err, &reply)
}

func luaRaised(err error) bool {
	_, line := luaParseError(err)
	return line > 0
}

// luaRefused reports whether err shows that the script has changed nothing.
func luaRefused(err error) bool {
	message, line := luaParseError(err)
	if line > 0 {
		// A replica lets a script start, and stops it at its first write.
		return strings.HasPrefix(message, "READONLY You can't write against")
	}
	return luaPassingRefusal.MatchString(message) || luaLastingRefusal.MatchString(message)
}

// luaUnconnected reports whether err shows that there was no connection to write to.
// Only that tells with an AutoPipeliner, which marshals a call early to learn its size.
func luaUnconnected(err error) bool {
	var op *net.OpError
	return errors.As(err, &op) && op.Op == "dial" || errors.Is(err, redis.ErrPoolTimeout) || errors.Is(err, redis.ErrPoolExhausted)
}

func luaSpreadError(keys []any, cause error) error {
	return fmt.Errorf("%w: %q must be stored together; give them the same hash tag, "+
		"the part in braces, as in {user:1}:name and {user:1}:score", cause, keys)
}
