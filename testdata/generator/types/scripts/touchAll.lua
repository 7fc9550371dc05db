-- @key keys...
-- @arg ttl duration(s)
-- @returns none
-- @idempotent
for _, key in ipairs(KEYS) do
  redis.call('set', key, 1, 'ex', ARGV[1])
end
