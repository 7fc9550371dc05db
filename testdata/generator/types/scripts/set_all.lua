-- @key keys...
-- @arg values... bytes
-- @returns bool  whether there was any key
for i, key in ipairs(KEYS) do
  redis.call('set', key, ARGV[i])
end
return #KEYS > 0
