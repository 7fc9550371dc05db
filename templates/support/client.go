package support

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// A Client runs scripts. Every go-redis client is one: standalone, Sentinel,
// Cluster, Ring, Conn, Tx and AutoPipeliner. A pipeline is not, since it has no
// reply to give until it is executed.
type Client interface {
	Process(ctx context.Context, cmd redis.Cmder) error
	Pipeline() redis.Pipeliner
	TxPipeline() redis.Pipeliner
	AddHook(hook redis.Hook)
}

// Running a script at most once needs go-redis v9.19.0 or later.
var _ = redis.Cmder.NoRetry

// luaUnwrap returns the go-redis client behind one that Coalesce made.
func luaUnwrap(c Client) Client {
	if wrapper, ok := c.(interface{ Unwrap() any }); ok {
		if inner, ok := wrapper.Unwrap().(Client); ok {
			return inner
		}
	}
	return c
}

// luaRetryOptions returns how often c is set to retry, and its shortest and longest pause.
func luaRetryOptions(c Client) (retries int, shortest, longest time.Duration) {
	switch c := c.(type) {
	case interface{ Options() *redis.Options }:
		o := c.Options()
		return o.MaxRetries, o.MinRetryBackoff, o.MaxRetryBackoff
	case interface{ Options() *redis.ClusterOptions }:
		o := c.Options()
		return o.MaxRedirects, o.MinRetryBackoff, o.MaxRetryBackoff
	case interface{ Options() *redis.RingOptions }:
		o := c.Options()
		return o.MaxRetries, o.MinRetryBackoff, o.MaxRetryBackoff
	}
	return 3, 10 * time.Millisecond, time.Second
}

// luaCheckShards returns an error if c is a Ring that keeps the keys on different
// shards. A Ring looks only at the first key, and would put the rest beside it.
func luaCheckShards(c Client, keys []any) error {
	ring, ok := c.(interface {
		GetShardClientForKey(key string) (*redis.Client, error)
	})
	if !ok || len(keys) < 2 {
		return nil
	}
	// With no shard up these are all nil, and sending the call will say so.
	first, _ := ring.GetShardClientForKey(keys[0].(string))
	for _, key := range keys[1:] {
		if shard, _ := ring.GetShardClientForKey(key.(string)); shard != first {
			return luaSpreadError(keys, errors.New("the keys are on different shards of the ring"))
		}
	}
	return nil
}

// luaReroute has a cluster client ask again which node serves which keys. It does
// not after a failed command that it may not retry, and would miss a failover.
func luaReroute(ctx context.Context, c Client) {
	if cluster, ok := c.(interface{ ReloadState(context.Context) }); ok {
		cluster.ReloadState(ctx)
	}
}

// luaWithoutEvalRO holds the clients whose server has no EVALSHA_RO.
var luaWithoutEvalRO sync.Map

// luaRememberNoEvalRO remembers c for a while only: its server may be upgraded, or it may be closed.
func luaRememberNoEvalRO(c Client) {
	if luaLongLived(c) && !luaLacksEvalRO(c) {
		luaWithoutEvalRO.Store(c, true)
		time.AfterFunc(time.Minute, func() { luaWithoutEvalRO.Delete(c) })
	}
}

func luaLacksEvalRO(c Client) (found bool) {
	if luaLongLived(c) {
		_, found = luaWithoutEvalRO.Load(c)
	}
	return found
}

func luaLongLived(c Client) bool {
	switch c.(type) {
	case *redis.Client, *redis.ClusterClient, *redis.Ring:
		return true
	}
	return false
}
