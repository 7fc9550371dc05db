-- @arg limit int?
-- @arg order enum(newest, oldest)?
-- @arg tags...
-- @returns []string
return ARGV
