package support

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"time"

	"github.com/redis/go-redis/v9"
)

// luaRun runs a call and decodes its reply.
func luaRun[T any](ctx context.Context, c Client, call *luaCall, decode func(any) (T, error)) (T, error) {
	call.send(ctx, c)
	return luaResult(call, decode)
}

// luaRunOptional runs a call whose reply may be nil or false.
func luaRunOptional[T any](ctx context.Context, c Client, call *luaCall, decode func(any) (T, error)) (T, bool, error) {
	call.send(ctx, c)
	return luaOptionalResult(call, decode)
}

// luaRunNone runs a call whose reply does not matter.
func luaRunNone(ctx context.Context, c Client, call *luaCall) error {
	call.send(ctx, c)
	return call.err()
}

// send sends the call, and sends it again for as long as that is safe and may help.
func (c *luaCall) send(ctx context.Context, client Client) {
	direct := luaUnwrap(client)
	if !c.check(direct) {
		return
	}
	c.setCommand(false, c.script.readOnly && !luaLacksEvalRO(direct))
	var lost error // why an earlier attempt got no reply
	for retry := 0; ; retry++ {
		c.attempt(ctx, client)
		for c.adapt(direct) {
			c.attempt(ctx, direct)
		}
		if c.failure == nil || c.state == luaRan {
			return
		}
		if c.state == luaSent {
			lost = c.failure
		}
		if !c.prepareRetry(ctx, direct, retry) {
			break
		}
		client = direct
	}
	if lost != nil && c.state == luaNotRun {
		c.state, c.failure = luaSent, errors.Join(lost, c.failure)
	}
}

// check reports whether the call may be sent to client. If not, the call has failed.
func (c *luaCall) check(client Client) bool {
	if c.failure == nil {
		c.failure = luaCheckShards(client, c.keys())
	}
	return c.failure == nil
}

func (c *luaCall) attempt(ctx context.Context, client Client) {
	c.state = luaNotRun
	c.SetErr(ctx.Err())
	if c.failure != nil {
		return
	}
	params := append(make([]any, 0, len(c.argSpace)), c.params()...)
	err := client.Process(ctx, c)
	if err == nil {
		err = c.Err() // an asynchronous AutoPipeliner waits here
	}
	if c.failure == nil {
		c.SetErr(err)
	}
	if c.failure != nil {
		copy(c.params(), params) // a hook that prefixes keys must not do so twice
	}
}

// adapt changes the command, and reports true, if the server turned it down for
// want of the script or, as Redis 6.2 does, of EVALSHA_RO.
func (c *luaCall) adapt(client Client) bool {
	if c.failure == nil || c.state != luaNotRun {
		return false
	}
	switch {
	case !c.withSource && redis.HasErrorPrefix(c.failure, "NOSCRIPT"):
		c.setCommand(true, c.readOnly)
	case c.readOnly && redis.HasErrorPrefix(c.failure, "unknown command"):
		c.setCommand(c.withSource, false)
		luaRememberNoEvalRO(client)
	default:
		return false
	}
	return true
}

// prepareRetry reports whether a call that the script did not answer is to be
// sent again, after pausing as the client's options say.
func (c *luaCall) prepareRetry(ctx context.Context, client Client, retry int) bool {
	if !luaPassing(c.failure) {
		return false
	}
	luaReroute(ctx, client)
	retries, shortest, longest := luaRetryOptions(client)
	if retry >= retries || c.state == luaSent && !c.script.readOnly && !c.script.idempotent {
		return false
	}
	pause := longest
	if doubled := shortest << (retry + 1); retry < 16 && doubled < longest {
		pause = doubled
	}
	select {
	case <-time.After(pause - rand.N(pause/2+1)):
		return true
	case <-ctx.Done():
		if !errors.Is(c.failure, ctx.Err()) {
			c.failure = errors.Join(c.failure, ctx.Err())
		}
		return false
	}
}

// luaPassing reports whether err comes from a trouble that tends to pass.
func luaPassing(err error) bool {
	if luaIsReply(err) {
		message, _ := luaParseError(err)
		return luaPassingRefusal.MatchString(message)
	}
	var netErr net.Error
	return errors.As(err, &netErr) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, redis.ErrPoolTimeout)
}
