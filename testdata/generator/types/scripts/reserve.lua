-- Reserve takes `count` items from stock.
--
-- @key item
-- @arg count int
-- @error BAD_COUNT The count is not positive.
-- @returns Outcome
-- @include "lib/stock"
local count = tonumber(ARGV[1])
if count <= 0 then
  return redis.error_reply('BAD_COUNT take at least one')
end
local left = stock(KEYS[1])
if not left then return -1 end
if left < count then return 0 end
redis.call('decrby', KEYS[1], count)
return 1
