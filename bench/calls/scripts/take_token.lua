-- TakeToken takes one token from a bucket that refills at a steady rate.
--
-- @key bucket
-- @arg capacity int
-- @arg interval duration(ms)  The time that one token takes to come back.
-- @returns {allowed bool, remaining int, retry_after duration(ms)}
local capacity, interval = tonumber(ARGV[1]), tonumber(ARGV[2])
local time = redis.call('time')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local state = redis.call('hmget', KEYS[1], 'tokens', 'at')
local tokens, at = tonumber(state[1]) or capacity, tonumber(state[2]) or now
local earned = math.floor((now - at) / interval)
tokens, at = math.min(capacity, tokens + earned), at + earned * interval
if tokens < 1 then
  return {0, 0, at + interval - now}
end

redis.call('hset', KEYS[1], 'tokens', tokens - 1, 'at', at)
redis.call('pexpire', KEYS[1], capacity * interval)
return {1, tokens - 1, 0}
