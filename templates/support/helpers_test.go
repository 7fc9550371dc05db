package support

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/luagen/luagen/internal/redistest"
)

func TestMain(m *testing.M) {
	logging.Disable() // the faults here are meant
	m.Run()
}

// scriptOf returns a fusable script called Test, in test.lua.
func scriptOf(source string) *luaScript {
	return &luaScript{
		name: "Test", file: "test.lua", source: source, fusable: true,
		sha: fmt.Sprintf("%x", sha1.Sum([]byte(source))),
	}
}

const countSource = "return redis.call('incr', KEYS[1])"

var scriptCount = scriptOf(countSource)

// count adds one to a key, which so tells how often it ran.
func count(ctx context.Context, c Client, key string) (int64, error) {
	return luaRun(ctx, c, scriptCount.call(1, key), asInt)
}

func raw(reply any) (any, error) { return reply, nil }

func runs(t *testing.T, c redis.Cmdable, key string) int64 {
	t.Helper()
	n, err := c.Get(t.Context(), key).Int64()
	if err != nil && !errors.Is(err, redis.Nil) {
		t.Fatal(err)
	}
	return n
}

func wantRuns(t *testing.T, c redis.Cmdable, key string, want int64) {
	t.Helper()
	if got := runs(t, c, key); got != want {
		t.Errorf("%s: the script ran %d times, want %d", key, got, want)
	}
}

func wantError(t *testing.T, err error, unknown bool, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	if errors.Is(err, ErrOutcomeUnknown) != unknown {
		t.Errorf("%v: matches ErrOutcomeUnknown: got %v", err, !unknown)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func wantOK(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachServer is redistest.Each, in parallel with other tests: most of their time is spent waiting.
func eachServer(t *testing.T, test func(*testing.T, *redistest.Server)) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, s *redistest.Server) {
		t.Parallel()
		test(t, s)
	})
}

func closing[C io.Closer](t *testing.T, c C) C {
	t.Cleanup(func() { c.Close() })
	return c
}

func ringOf(t *testing.T, addrs ...string) *redis.Ring {
	shards := map[string]string{}
	for i, addr := range addrs {
		shards[fmt.Sprint("shard", i)] = addr
	}
	return closing(t, redis.NewRing(&redis.RingOptions{Addrs: shards}))
}

// clusterOf returns a cluster client that takes one standalone server for a whole cluster.
func clusterOf(t *testing.T, addr string) *redis.ClusterClient {
	return closing(t, redis.NewClusterClient(&redis.ClusterOptions{
		ClusterSlots: func(context.Context) ([]redis.ClusterSlot, error) {
			return []redis.ClusterSlot{{End: 16383, Nodes: []redis.ClusterNode{{Addr: addr}}}}, nil
		},
	}))
}

// clientKinds makes every kind of client that can be used concurrently.
var clientKinds = map[string]func(t *testing.T, addr string) Client{
	"Client": func(t *testing.T, addr string) Client {
		return closing(t, redis.NewClient(&redis.Options{Addr: addr}))
	},
	"RESP2": func(t *testing.T, addr string) Client {
		return closing(t, redis.NewClient(&redis.Options{Addr: addr, Protocol: 2}))
	},
	"Cluster": func(t *testing.T, addr string) Client { return clusterOf(t, addr) },
	"Ring":    func(t *testing.T, addr string) Client { return ringOf(t, addr) },
	"Coalesce": func(t *testing.T, addr string) Client {
		return Coalesce(closing(t, redis.NewClient(&redis.Options{Addr: addr})))
	},
}

// A hook calls a function with the script commands that a client is given, before they are sent.
type hook func(redis.Cmder)

func (h hook) see(cmds ...redis.Cmder) {
	for _, cmd := range cmds {
		if strings.HasPrefix(cmd.Name(), "eval") {
			h(cmd)
		}
	}
}

func (hook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h hook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		h.see(cmd)
		return next(ctx, cmd)
	}
}

func (h hook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		h.see(cmds...)
		return next(ctx, cmds)
	}
}

// A spy records the names of the script commands that a client is given.
type spy struct {
	mu    sync.Mutex
	names []string
}

func spyOn(c Client) *spy {
	s := new(spy)
	c.AddHook(hook(func(cmd redis.Cmder) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.names = append(s.names, cmd.Name())
	}))
	return s
}

// take returns the names since the last take.
func (s *spy) take() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	names := strings.Join(s.names, " ")
	s.names = nil
	return names
}

func (s *spy) want(t *testing.T, want string) {
	t.Helper()
	if got := s.take(); got != want {
		t.Errorf("sent %q, want %q", got, want)
	}
}

// stalled is the read timeout in tests that stall a connection.
const stalled = 500 * time.Millisecond
