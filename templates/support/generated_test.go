package support

import (
	"context"
	"errors"
	"fmt"
)

// This file is written the way luagen writes a package.

var incrementIfExistsScript = &luaScript{
	name:    "IncrementIfExists",
	file:    "scripts/increment_if_exists.lua",
	sha:     "a3224d09afe05aea6f96f1e4b0754733dc9dfedf",
	fusable: true,
	source: `if redis.call('exists', KEYS[1]) == 1 then
  return redis.call('incrby', KEYS[1], ARGV[1])
end
return false
`,
}

func IncrementIfExists(ctx context.Context, c Client, counter string, by int64) (int64, bool, error) {
	call := incrementIfExistsScript.call(1, counter, by)
	return luaRunOptional(ctx, c, call, asInt)
}

func (b *Batch) IncrementIfExists(counter string, by int64) PendingOptional[int64] {
	call := incrementIfExistsScript.call(1, counter, by)
	return PendingOptional[int64]{b.add(call), asInt}
}

var ErrSoldOut = errors.New("there is too little stock")

var reserveScript = &luaScript{
	name: "Reserve",
	file: "scripts/reserve.lua",
	sha:  "be7f487b6814f8f1553e1e00daa5387c9f527737",
	lines: []luaLines{
		{1, "scripts/lib/stock.lua", 1},
		{4, "scripts/reserve.lua", 6},
	},
	errors: map[string]error{"SOLD_OUT": ErrSoldOut},
	source: `local function stock(key)
  return tonumber(redis.call('get', key) or 0)
end
if stock(KEYS[1]) < tonumber(ARGV[1]) then
  return redis.error_reply('SOLD_OUT try fewer')
end
return redis.call('decrby', KEYS[1], ARGV[1])
`,
}

func Reserve(ctx context.Context, c Client, item string, count int64) (int64, error) {
	return luaRun(ctx, c, reserveCall(item, count), asInt)
}

func (b *Batch) Reserve(item string, count int64) Pending[int64] {
	return Pending[int64]{b.add(reserveCall(item, count)), asInt}
}

func reserveCall(item string, count int64) *luaCall {
	if count < 0 {
		return reserveScript.refuse(errors.New("count: must not be negative"))
	}
	return reserveScript.call(1, item, count)
}

var touchScript = &luaScript{
	name:       "Touch",
	file:       "scripts/touch.lua",
	sha:        "6e837d16a70c6af2dab678ab6c89e33ef5024e4e",
	idempotent: true,
	source: `redis.call('set', KEYS[1], 1)
`,
}

func Touch(ctx context.Context, c Client, key string) error {
	return luaRunNone(ctx, c, touchScript.call(1, key))
}

func (b *Batch) Touch(key string) PendingNone {
	return PendingNone{b.add(touchScript.call(1, key))}
}

func LoadScripts(ctx context.Context, c Client) error {
	return luaLoad(ctx, c, incrementIfExistsScript, reserveScript, touchScript)
}

// asInt stands for a generated decoder.
func asInt(reply any) (int64, error) {
	n, ok := reply.(int64)
	if !ok {
		return 0, fmt.Errorf("want an integer, got %#v", reply)
	}
	return n, nil
}
