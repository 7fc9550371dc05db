package support

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	luaMaxFlights     = 2 // to one server: it can run one while the other travels
	luaMaxFlightCalls = 128
	luaMaxFlightBytes = 256 << 10
)

// Coalesce returns a Client whose concurrent calls share round trips, and calls
// of one script even a command. A call goes out at once when the server is idle,
// and has the same result and guarantees as on c. Make one for each c and share
// it; it needs no closing.
func Coalesce(c Client) Client {
	return &luaCoalescer{Client: luaUnwrap(c), lanes: map[string]*luaLane{}}
}

type luaCoalescer struct {
	Client
	fused sync.Map // from each luaShape to its fused script

	mu    sync.Mutex
	lanes map[string]*luaLane // by server, so that a slow one holds up no other
}

// A luaLane is the traffic to one server.
type luaLane struct {
	flights int // on their way
	calls   int // in those, or waiting
	share   int // a flight's part of the calls that there were when the last came back
	waiting []*luaFlight
}

// A luaFlight is the calls that share one round trip.
type luaFlight struct {
	calls    []*luaCall
	bytes    int
	deadline time.Time // the latest of the calls'; zero if one has none
	done     chan struct{}
}

// Unwrap returns the client that does the sending.
func (c *luaCoalescer) Unwrap() any { return c.Client }

func (c *luaCoalescer) Process(ctx context.Context, cmd redis.Cmder) error {
	call, ok := cmd.(*luaCall)
	if !ok {
		return c.Client.Process(ctx, cmd)
	}
	lane, alone := c.enter(c.server(ctx, call))
	switch {
	case alone:
		defer func() { c.launch(lane, c.land(lane, 1)) }()
		return c.Client.Process(ctx, call)
	case ctx.Done() == nil:
		<-c.join(ctx, lane, call).done
	default:
		queued := call.detach() // the caller may leave before the flight is back
		flight := c.join(ctx, lane, queued)
		select {
		case <-flight.done:
			call.finish(queued.state, queued.Val(), queued.failure)
		case <-ctx.Done():
			call.finish(c.withdraw(lane, flight, queued), nil, ctx.Err())
		}
	}
	return call.failure
}

// server returns the address of the node or shard that holds the call's keys, if c has several.
func (c *luaCoalescer) server(ctx context.Context, call *luaCall) string {
	var node *redis.Client
	if call.numKeys > 0 {
		switch c := c.Client.(type) { // after an error, sending the call will report it
		case *redis.ClusterClient:
			node, _ = c.MasterForKey(ctx, call.keys()[0].(string))
		case *redis.Ring:
			node, _ = c.GetShardClientForKey(call.keys()[0].(string))
		}
	}
	if node == nil {
		return ""
	}
	return node.Options().Addr
}

// enter counts a call in its server's lane, and reports whether it leaves at once, as a flight of its own.
func (c *luaCoalescer) enter(server string) (lane *luaLane, alone bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if lane = c.lanes[server]; lane == nil {
		lane = new(luaLane)
		c.lanes[server] = lane
	}
	lane.calls++
	if alone = len(lane.waiting) == 0 && lane.mayLeave(1); alone {
		lane.flights++
	}
	return lane, alone
}

// join puts a call on a flight, and returns that.
func (c *luaCoalescer) join(ctx context.Context, lane *luaLane, call *luaCall) *luaFlight {
	deadline, _ := ctx.Deadline()
	c.mu.Lock()
	flight, next := lane.board(call, deadline), lane.depart()
	c.mu.Unlock()
	c.launch(lane, next)
	return flight
}

// withdraw takes a call off its flight, if that has not left, and returns the call's state.
func (c *luaCoalescer) withdraw(lane *luaLane, flight *luaFlight, call *luaCall) luaState {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.Index(lane.waiting, flight)
	if i < 0 {
		return luaSent
	}
	lane.calls--
	flight.calls = slices.DeleteFunc(flight.calls, func(other *luaCall) bool { return other == call })
	if len(flight.calls) == 0 {
		lane.waiting = slices.Delete(lane.waiting, i, i+1)
	}
	return luaNotRun
}

// land records that a flight of n calls is back, and returns one that is to go in its place, or nil.
func (c *luaCoalescer) land(lane *luaLane, n int) *luaFlight {
	c.mu.Lock()
	defer c.mu.Unlock()
	lane.share = slices.Min([]int{lane.calls / luaMaxFlights, luaMaxFlightCalls}) // this package may have a min of its own
	lane.calls -= n
	lane.flights--
	return lane.depart()
}

// board adds a call to the last waiting flight, or to a new one if that is full.
func (l *luaLane) board(call *luaCall, deadline time.Time) *luaFlight {
	size := call.size()
	if n := len(l.waiting); n == 0 || !l.waiting[n-1].fits(size) {
		calls := make([]*luaCall, 0, l.share+1)
		l.waiting = append(l.waiting, &luaFlight{calls: calls, deadline: deadline, done: make(chan struct{})})
	}
	f := l.waiting[len(l.waiting)-1]
	f.calls = append(f.calls, call)
	f.bytes += size
	if deadline.IsZero() || !f.deadline.IsZero() && deadline.After(f.deadline) {
		f.deadline = deadline
	}
	return f
}

func (f *luaFlight) fits(size int) bool {
	return len(f.calls) < luaMaxFlightCalls && f.bytes+size <= luaMaxFlightBytes
}

// mayLeave reports whether a flight of n calls is to go now. While another is on
// its way it waits for its share, since a small flight costs as much as a full one.
func (l *luaLane) mayLeave(n int) bool {
	return l.flights == 0 || l.flights < luaMaxFlights && (n >= l.share || len(l.waiting) > 1)
}

// depart returns the first waiting flight if it is to go now, and otherwise nil.
func (l *luaLane) depart() *luaFlight {
	if len(l.waiting) == 0 || !l.mayLeave(len(l.waiting[0].calls)) {
		return nil
	}
	flight := l.waiting[0]
	l.waiting = slices.Delete(l.waiting, 0, 1)
	l.flights++
	return flight
}

// launch has flight sent in the background, unless it is nil.
func (c *luaCoalescer) launch(lane *luaLane, flight *luaFlight) {
	if flight != nil {
		go c.fly(lane, flight)
	}
}

// fly sends flight, and then others for as long as one is ready.
func (c *luaCoalescer) fly(lane *luaLane, flight *luaFlight) {
	for flight != nil {
		c.send(flight)
		next := c.land(lane, len(flight.calls))
		close(flight.done)
		flight = next
	}
}

// send gives each call of a flight its outcome. No caller's context is used,
// so that none can cut the others short.
func (c *luaCoalescer) send(flight *luaFlight) {
	ctx := context.Background()
	if !flight.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, flight.deadline)
		defer cancel()
	}
	for commands := c.fuse(ctx, flight.calls); len(commands) > 0; {
		c.roundTrip(ctx, commands)
		var again []luaCommand
		for _, cmd := range commands {
			again = append(again, cmd.settle(c.Client)...)
		}
		commands = again
	}
}

func (c *luaCoalescer) roundTrip(ctx context.Context, commands []luaCommand) {
	if len(commands) == 1 {
		commands[0].call.attempt(ctx, c.Client)
		return
	}
	pipe := c.Pipeline()
	for _, cmd := range commands {
		_ = pipe.Process(ctx, cmd.call) // it only queues
	}
	_ = luaExec(ctx, c.Client, pipe) // each call has its own error
}

// size returns about how many bytes the call's keys and arguments take.
func (c *luaCall) size() int {
	size := 0
	for _, param := range c.params() {
		size += 16
		switch param := param.(type) {
		case string:
			size += len(param)
		case []byte:
			size += len(param)
		}
	}
	return size
}

// detach returns a copy of the call that shares no memory with its caller.
func (c *luaCall) detach() *luaCall {
	detached := c.script.call(c.numKeys, c.params()...)
	detached.setCommand(false, c.readOnly)
	for i, param := range c.params() {
		if b, ok := param.([]byte); ok {
			detached.params()[i] = bytes.Clone(b)
		}
	}
	return detached
}

func (c *luaCall) finish(state luaState, reply any, failure error) {
	c.state, c.failure = state, failure
	c.SetVal(reply)
}
