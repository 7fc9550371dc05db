package support

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"
)

// A Batch sends script calls and ordinary commands in order, in one round trip
// to each server. Nothing in it is sent again after a lost reply. It is empty
// again after Exec, and is not safe for concurrent use.
type Batch struct {
	client  Client
	pipe    redis.Pipeliner
	tx      bool
	refused error // that of the first call that could not be queued
}

// NewBatch returns an empty batch. Other clients' commands may run between its own.
func NewBatch(c Client) *Batch {
	return &Batch{client: luaUnwrap(c), pipe: c.Pipeline()}
}

// NewTxBatch returns an empty batch that runs between MULTI and EXEC. If one of
// its calls cannot be sent, nothing is.
func NewTxBatch(c Client) *Batch {
	return &Batch{client: luaUnwrap(c), pipe: c.TxPipeline(), tx: true}
}

// Pipeliner returns the pipeline behind b, for adding ordinary commands.
func (b *Batch) Pipeliner() redis.Pipeliner { return b.pipe }

// add queues a call with its source, because sending it again after NOSCRIPT would change the order.
func (b *Batch) add(call *luaCall) *luaCall {
	if !call.check(b.client) {
		b.refused = cmp.Or(b.refused, call.err())
		return call
	}
	call.setCommand(true, false)
	call.failure = luaNotExecuted{}
	_ = b.pipe.Process(context.Background(), call) // it only queues
	return call
}

// luaNotExecuted is the failure of every call in a batch until Exec.
type luaNotExecuted struct{}

func (luaNotExecuted) Error() string { return "no result yet: call Exec on the batch first" }

// Exec sends the batch. It returns an error that matches [ErrOutcomeUnknown] if any
// call has one, and otherwise the first error. Each call and command also has a
// result of its own, whatever happened to the others.
func (b *Batch) Exec(ctx context.Context) error {
	cmds, first := slices.Clone(b.pipe.Cmds()), b.refused
	b.pipe.Discard()
	b.refused = nil
	err := ctx.Err()
	if b.tx {
		err = cmp.Or(err, first, luaCheckShards(b.client, luaKeys(cmds)))
	}
	if err != nil {
		for _, cmd := range cmds {
			cmd.SetErr(fmt.Errorf("batch not sent: %w", err))
		}
		return err
	}

	b.queue(ctx, cmds)
	err = luaExec(ctx, b.client, b.pipe)
	if b.tx && redis.HasErrorPrefix(err, "CROSSSLOT Keys") {
		return luaSpreadError(luaKeys(cmds), err)
	}
	for _, cmd := range cmds {
		switch call, isCall := cmd.(*luaCall); {
		case isCall && call.state == luaSent:
			return call.err()
		case first != nil:
		case isCall:
			first = call.err()
		case !errors.Is(cmd.Err(), redis.Nil):
			first = cmd.Err()
		}
	}
	if first != nil || luaIsReply(err) { // a reply is some command's, and has been weighed above
		return first
	}
	return err
}

// queue fills the pipeline with cmds as they are to be sent.
func (b *Batch) queue(ctx context.Context, cmds []redis.Cmder) {
	together := b.tx // whether one server gets them all
	switch b.client.(type) {
	case *redis.Client, *redis.Conn, *redis.Tx:
		together = true
	}
	// go-redis sends a server's commands again unless one of them forbids it, as a call does.
	guarded := together && slices.ContainsFunc(cmds, func(cmd redis.Cmder) bool { return cmd.NoRetry() })
	uses := map[*luaScript]int{}
	for _, cmd := range cmds {
		switch call, isCall := cmd.(*luaCall); {
		case isCall && together && !b.tx: // later calls of a script can do without its source
			n := uses[call.script]
			if n == 1 { // the first call has cached the script, unless it was refused
				_ = b.pipe.Do(ctx, "script", "load", call.script.source)
			}
			if n < 2 {
				uses[call.script]++
			}
			call.setCommand(n == 0, false)
		case !isCall && !guarded:
			cmd = luaOnce{cmd}
		case !isCall && cmd.Name() == "script": // it may be SCRIPT FLUSH
			uses = map[*luaScript]int{}
		}
		_ = b.pipe.Process(ctx, cmd)
	}
}

// A luaOnce is an ordinary command that go-redis must not send again.
type luaOnce struct{ redis.Cmder }

func (luaOnce) NoRetry() bool { return true }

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
