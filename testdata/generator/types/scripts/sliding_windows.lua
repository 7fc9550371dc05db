-- @key type
-- @arg ctx
-- @arg time duration(us)
-- @arg err int
-- @returns any
return {KEYS[1], ARGV}
