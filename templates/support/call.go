package support

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// A luaCall is a go-redis command that runs a script and knows how far it got.
type luaCall struct {
	redis.Cmd // EVALSHA or a relative, a *luaPayload, the number of keys, the keys, the arguments

	script     *luaScript
	numKeys    int
	withSource bool // sent as EVAL, not EVALSHA
	readOnly   bool // sent as the _RO form of either
	state      luaState
	failure    error // as go-redis reported it; nil for a nil reply

	argSpace [7]any // saves most calls an allocation
}

type luaState uint8

const (
	luaNotRun luaState = iota // not written yet, or refused by the server
	luaSent                   // written, with no reply so far
	luaRan                    // the script itself has answered
)

// call returns a call of s. The first numKeys of params are its keys, all strings.
func (s *luaScript) call(numKeys int, params ...any) *luaCall {
	c := &luaCall{script: s, numKeys: numKeys}
	args := append(c.argSpace[:0], nil, (*luaPayload)(c), numKeys)
	c.Cmd = *redis.NewCmd(context.Background(), append(args, params...)...)
	if numKeys > 0 {
		c.SetFirstKeyPos(3)
	}
	c.setCommand(false, false)
	return c
}

// refuse returns a call of s that fails with err and is never sent.
func (s *luaScript) refuse(err error) *luaCall {
	return &luaCall{script: s, failure: err}
}

func (c *luaCall) params() []any { return c.Args()[3:] }
func (c *luaCall) keys() []any   { return c.params()[:c.numKeys] }

func (c *luaCall) setCommand(withSource, readOnly bool) {
	c.withSource, c.readOnly = withSource, readOnly
	switch name := &c.Args()[0]; {
	case withSource && readOnly:
		*name = "eval_ro"
	case withSource:
		*name = "eval"
	case readOnly:
		*name = "evalsha_ro"
	default:
		*name = "evalsha"
	}
}

// NoRetry stops go-redis from sending the call again after a lost reply.
func (c *luaCall) NoRetry() bool { return true }

// SetErr is how go-redis reports the end of each attempt. The script's own answer
// is final, although a pipeline that breaks later blames all of its commands.
func (c *luaCall) SetErr(err error) {
	if c.state == luaRan {
		return
	}
	c.Cmd.SetErr(err)
	if errors.Is(err, redis.Nil) {
		err = nil
	}
	first := c.failure == nil
	c.failure = err
	switch {
	case c.state == luaNotRun:
	case err == nil:
		c.state = luaRan
	case luaMultiRefusal.MatchString(err.Error()):
	case luaRefused(err), first && luaUnconnected(err):
		c.state = luaNotRun
	case luaIsReply(err):
		c.state = luaRan
	}
}

// A luaPayload is the argument of a call that holds the script's SHA or source.
// go-redis marshals it as it writes the call, so it knows whether the call may have left.
type luaPayload luaCall

func (p *luaPayload) String() string { return string(p.script.payload(p.withSource)) }

func (p *luaPayload) MarshalBinary() ([]byte, error) {
	if p.state == luaRan {
		// A cluster client takes a script's own READONLY or MOVED for the server's.
		return nil, fmt.Errorf("%s has run and must not be sent again", p.script.name)
	}
	if p.failure != nil { // that of an earlier attempt
		p.failure = nil
		p.SetErr(nil)
	}
	p.state = luaSent
	return p.script.payload(p.withSource), nil
}

// err returns the error that the caller gets.
func (c *luaCall) err() error {
	switch {
	case c.failure == nil:
		return nil
	case c.state == luaSent:
		return fmt.Errorf("%s: %w: %w", c.script.name, ErrOutcomeUnknown, c.failure)
	case c.state == luaRan, luaRaised(c.failure):
		return c.script.newError(c.failure)
	case redis.HasErrorPrefix(c.failure, "CROSSSLOT") && c.numKeys > 1:
		return fmt.Errorf("%s: %w", c.script.name, luaSpreadError(c.keys(), c.failure))
	}
	return fmt.Errorf("%s: %w", c.script.name, c.failure)
}

// luaResult returns the decoded reply of a finished call.
func luaResult[T any](c *luaCall, decode func(any) (T, error)) (T, error) {
	var zero T
	if err := c.err(); err != nil {
		return zero, err
	}
	v, err := decode(c.Val())
	if err != nil {
		return zero, fmt.Errorf("%s: %w", c.script.name, err)
	}
	return v, nil
}

// luaOptionalResult is luaResult for a script that may return nil or false.
func luaOptionalResult[T any](c *luaCall, decode func(any) (T, error)) (v T, ok bool, err error) {
	if reply := c.Val(); reply == nil || reply == false {
		return v, false, c.err()
	}
	v, err = luaResult(c, decode)
	return v, err == nil, err
}
