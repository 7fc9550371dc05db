package support

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// A Batch sends script calls and ordinary commands in order, in one round trip
// to each server. Its calls are never retried. It is empty again after Exec, and
// is not safe for concurrent use.
type Batch struct {
	client  Client
	pipe    redis.Pipeliner
	tx      bool
	uses    map[*luaScript]int // how often each script is in pipe; nil if every call carries its source
	refused error              // that of the first call that could not be queued
}

// NewBatch returns an empty batch. Other clients' commands may run between its own.
func NewBatch(c Client) *Batch {
	b := &Batch{client: luaUnwrap(c), pipe: c.Pipeline()}
	switch b.client.(type) {
	case *redis.Client, *redis.Conn, *redis.Tx: // one server gets the whole batch
		b.uses = map[*luaScript]int{}
	}
	return b
}

// NewTxBatch returns an empty batch that runs between MULTI and EXEC. If one of
// its calls cannot be sent, nothing is.
func NewTxBatch(c Client) *Batch {
	return &Batch{client: luaUnwrap(c), pipe: c.TxPipeline(), tx: true}
}

// Pipeliner returns the pipeline behind b, for adding ordinary commands.
func (b *Batch) Pipeliner() redis.Pipeliner { return b.pipe }

// add queues a call. A batch brings its scripts along, because sending a call
// again after NOSCRIPT would change the order.
func (b *Batch) add(call *luaCall) *luaCall {
	if !call.check(b.client) {
		b.refused = cmp.Or(b.refused, call.err())
		return call
	}
	ctx := context.Background() // queueing does not use it
	if b.pipe.Len() == 0 {
		clear(b.uses)
	}
	uses := b.uses[call.script]
	if uses == 1 {
		// The first call's EVAL has cached the script, unless it was refused.
		_ = b.pipe.Process(ctx, luaPreload{redis.NewCmd(ctx, "script", "load", call.script.source)})
	}
	if b.uses != nil && uses < 2 {
		b.uses[call.script]++
	}
	call.setCommand(uses == 0, false)
	call.failure = luaNotExecuted{}
	_ = b.pipe.Process(ctx, call)
	return call
}

// A luaPreload is a SCRIPT LOAD whose failure shows, if it matters, in the calls after it.
type luaPreload struct{ *redis.Cmd }

// luaNotExecuted is the failure of every call in a batch until Exec.
type luaNotExecuted struct{}

func (luaNotExecuted) Error() string { return "no result yet: call Exec on the batch first" }

// Exec sends the batch. It returns an error that matches [ErrOutcomeUnknown] if any
// call has one, and otherwise the first error. Each call and command also has a
// result of its own, whatever happened to the others.
func (b *Batch) Exec(ctx context.Context) error {
	first := b.refused
	b.refused = nil
	cmds := b.pipe.Cmds()
	err := ctx.Err()
	if b.tx {
		err = cmp.Or(err, first, luaCheckShards(b.client, luaKeys(cmds)))
	}
	if err != nil {
		for _, cmd := range cmds {
			cmd.SetErr(fmt.Errorf("batch not sent: %w", err))
		}
		b.pipe.Discard()
		return err
	}

	err = luaExec(ctx, b.client, b.pipe)
	if b.tx && redis.HasErrorPrefix(err, "CROSSSLOT Keys") {
		return luaSpreadError(luaKeys(cmds), err)
	}
	for _, cmd := range cmds {
		switch cmd := cmd.(type) {
		case luaPreload:
		case *luaCall:
			if cmd.state == luaSent {
				return cmd.err()
			}
			first = cmp.Or(first, cmd.err())
		default:
			if first == nil && !errors.Is(cmd.Err(), redis.Nil) {
				first = cmd.Err()
			}
		}
	}
	if luaIsReply(err) { // some command's, so it has been weighed above
		return first
	}
	return cmp.Or(first, err)
}

// luaKeys returns the keys of the calls among cmds.
func luaKeys(cmds []redis.Cmder) (keys []any) {
	for _, cmd := range cmds {
		if call, ok := cmd.(*luaCall); ok {
			keys = append(keys, call.keys()...)
		}
	}
	return keys
}

// luaExec executes a pipeline and sees to it that every call has an outcome.
func luaExec(ctx context.Context, c Client, pipe redis.Pipeliner) error {
	cmds, err := pipe.Exec(ctx)
	reroute := false
	for _, cmd := range cmds {
		if call, ok := cmd.(*luaCall); ok && call.state != luaRan {
			if call.Err() == nil { // go-redis has passed it over, as when a hook fails
				call.SetErr(err)
			}
			reroute = reroute || luaPassing(call.failure)
		}
	}
	if reroute {
		luaReroute(ctx, c)
	}
	return err
}

// A Pending is the result of a call in a [Batch].
type Pending[T any] struct {
	call   *luaCall
	decode func(any) (T, error)
}

// Result returns what the script's function would. Before Exec it is an error.
func (p Pending[T]) Result() (T, error) { return luaResult(p.call, p.decode) }

// A PendingOptional is the result of a call in a [Batch] that may return nothing.
type PendingOptional[T any] struct {
	call   *luaCall
	decode func(any) (T, error)
}

// Result returns what the script's function would. Before Exec it is an error.
func (p PendingOptional[T]) Result() (T, bool, error) { return luaOptionalResult(p.call, p.decode) }

// A PendingNone is the result of a call in a [Batch] that can only succeed or fail.
type PendingNone struct{ call *luaCall }

// Result returns what the script's function would. Before Exec it is an error.
func (p PendingNone) Result() error { return p.call.err() }
