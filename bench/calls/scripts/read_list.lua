-- ReadList returns a whole list.
--
-- @key list
-- @returns []string
return redis.call('lrange', KEYS[1], 0, -1)
