package support

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A fused script is a script's body between these two parts, on its own lines
// still. It takes the keys of several calls, their arguments, and their number.
// It returns their replies and the positions of those that are error messages.
const (
	luaFusedHead = `local KEYS, ARGV = {}, {}; local script = function() `
	luaFusedTail = `
end
local function locate(e)
  if type(e) == 'table' then e = e.err or 'ERR unknown error' else e = 'ERR ' .. tostring(e) end
  local _, at = pcall(error, '', 3)
  if at == '' then _, at = pcall(error, '', 4) end
  return at == '' and e or e .. ' script: on @' .. string.sub(at, 1, -3) .. '.'
end
local keys, args, type = _G.KEYS, _G.ARGV, type
local replies, failed = {}, {}
local function fail(message)
  replies[#replies + 1] = message
  failed[#failed + 1] = #replies
end
local function runRest()
  for i = #replies + 1, tonumber(args[#args]) do
    %s
    %s
    local reply = script()
    if type(reply) == 'table' and type(reply.err) == 'string' then fail(reply.err) else replies[i] = reply or false end
  end
end
while true do
  local ok, message = xpcall(runRest, locate)
  if ok then return {replies, failed} end
  fail(message)
end
`
	// Each shape is one more script on the server, and a long call gains little.
	luaMaxFusedParams = 32
)

// A luaShape is what fused calls have in common.
type luaShape struct {
	script     *luaScript
	keys, args int
}

func (c *luaCall) shape() luaShape {
	return luaShape{c.script, c.numKeys, len(c.params()) - c.numKeys}
}

// fusedScript returns the script that runs any number of calls of this shape.
func (s luaShape) fusedScript() *luaScript {
	source, start := s.script.source, 0
	if strings.HasPrefix(source, "#!") { // that line must stay first
		start = strings.IndexByte(source, '\n') + 1
	}
	source = source[:start] + luaFusedHead + source[start:] +
		fmt.Sprintf(luaFusedTail, luaFill(source, "KEYS", "keys", s.keys), luaFill(source, "ARGV", "args", s.args))
	return &luaScript{name: s.script.name, sha: fmt.Sprintf("%x", sha1.Sum([]byte(source))), source: source}
}

// luaFill returns the Lua code that gives table the n values of call i. One table serves
// all calls if source only ever indexes it by a number up to n, and so cannot keep or grow it.
func luaFill(source, table, all string, n int) string {
	var slots, values []string
	for i := 1; i <= n; i++ {
		slot := fmt.Sprintf("%s[%d]", table, i)
		slots, values = append(slots, slot), append(values, fmt.Sprintf("%s[i * %d - %d]", all, n, n-i))
		source = strings.ReplaceAll(source, slot, " ")
	}
	if n == 0 || strings.Contains(source, table) {
		return table + " = {" + strings.Join(values, ", ") + "}"
	}
	return strings.Join(slots, ", ") + " = " + strings.Join(values, ", ")
}

// A luaCommand is one command of a flight: a caller's own call, or several fused into one.
type luaCommand struct {
	call    *luaCall
	members []*luaCall // the fused calls
}

// fuse returns the commands that run calls.
func (c *luaCoalescer) fuse(ctx context.Context, calls []*luaCall) []luaCommand {
	type kind struct {
		luaShape
		place string
	}
	var commands []luaCommand
	index := map[kind]int{}
	for _, call := range calls {
		k := kind{call.shape(), c.place(ctx, call)}
		i, found := index[k]
		if !found || !call.script.fusable || k.keys+k.args > luaMaxFusedParams {
			i, index[k] = len(commands), len(commands)
			commands = append(commands, luaCommand{})
		}
		commands[i].members = append(commands[i].members, call)
	}
	for i, cmd := range commands {
		if len(cmd.members) == 1 {
			commands[i] = luaCommand{call: cmd.members[0]}
		} else {
			commands[i].call = c.fusedCall(cmd.members)
		}
	}
	return commands
}

// place returns a text that two calls share only if their keys may be in one command.
func (c *luaCoalescer) place(ctx context.Context, call *luaCall) string {
	switch c.Client.(type) {
	case *redis.Client:
		return ""
	case *redis.Ring: // its shards may have changed while the call waited
		return c.server(ctx, call)
	}
	if call.numKeys == 0 {
		return ""
	}
	key := call.keys()[0].(string)
	_, rest, _ := strings.Cut(key, "{")
	if tag, _, found := strings.Cut(rest, "}"); found && tag != "" {
		return tag
	}
	return key
}

func (c *luaCoalescer) fusedCall(members []*luaCall) *luaCall {
	first := members[0]
	script, found := c.fused.Load(first.shape())
	if !found {
		script, _ = c.fused.LoadOrStore(first.shape(), first.shape().fusedScript())
	}
	call := script.(*luaScript).call(len(members)*first.numKeys, luaFusedParams(members)...)
	call.setCommand(false, first.readOnly)
	return call
}

func luaFusedParams(members []*luaCall) []any {
	params := make([]any, 0, len(members)*len(members[0].params())+1)
	for _, m := range members {
		params = append(params, m.keys()...)
	}
	for _, m := range members {
		params = append(params, m.params()[m.numKeys:]...)
	}
	return append(params, len(members))
}

// settle hands the outcome of a fused command to its calls. If the server did not
// start it, settle may instead return commands to send in its place.
func (cmd luaCommand) settle(client Client) []luaCommand {
	fused := cmd.call
	switch {
	case cmd.members == nil:
	case fused.failure == nil:
		cmd.split()
	case fused.adapt(client):
		copy(fused.params(), luaFusedParams(cmd.members)) // a hook may have changed them
		return []luaCommand{cmd}
	case luaRefused(fused.failure), redis.HasErrorPrefix(fused.failure, "Error compiling script"):
		// The reason, such as a forbidden key, may concern just one of the calls.
		separate := make([]luaCommand, len(cmd.members))
		for i, m := range cmd.members {
			separate[i].call = m
		}
		return separate
	case fused.state == luaNotRun: // it never left
		cmd.failAll(luaNotRun, fused.failure)
	default: // the reply was lost, or the script was killed
		cmd.failAll(luaSent, fused.failure)
	}
	return nil
}

func (cmd luaCommand) split() {
	var replies, failed []any
	if parts, _ := cmd.call.Val().([]any); len(parts) == 2 {
		replies, _ = parts[0].([]any)
		failed, _ = parts[1].([]any)
	}
	if len(replies) != len(cmd.members) {
		cmd.failAll(luaSent, errors.New("malformed reply to fused calls"))
		return
	}
	for i, m := range cmd.members {
		if len(failed) == 0 || failed[0] != int64(i+1) {
			m.finish(luaRan, replies[i], nil)
			continue
		}
		failed = failed[1:]
		message, _ := replies[i].(string)
		m.state = luaSent
		m.SetErr(luaErrorReply(strings.NewReplacer("\r", " ", "\n", " ").Replace(message)))
	}
}

func (cmd luaCommand) failAll(state luaState, failure error) {
	for _, m := range cmd.members {
		m.finish(state, nil, failure)
	}
}

// A luaErrorReply is the error that the server would have sent for a call on its own.
type luaErrorReply string

func (e luaErrorReply) Error() string { return string(e) }
func (luaErrorReply) RedisError()     {}
