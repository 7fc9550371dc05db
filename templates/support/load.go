package support

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// luaLoad loads scripts on every server that c reaches.
func luaLoad(ctx context.Context, c Client, scripts ...*luaScript) error {
	c = luaUnwrap(c)
	// A Ring's own ScriptLoad reaches just one of its shards.
	if sharded, ok := c.(interface {
		ForEachShard(context.Context, func(context.Context, *redis.Client) error) error
	}); ok {
		return sharded.ForEachShard(ctx, func(ctx context.Context, node *redis.Client) error {
			return luaLoad(ctx, node, scripts...)
		})
	}
	scripter, ok := c.(redis.Scripter)
	if !ok {
		return fmt.Errorf("cannot load scripts through a %T", c)
	}
	for _, s := range scripts {
		if err := scripter.ScriptLoad(ctx, s.source).Err(); err != nil {
			return fmt.Errorf("loading %s: %w", s.name, err)
		}
	}
	return nil
}
