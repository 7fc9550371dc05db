-- @type Outcome enum(ok=1, too_few=0, missing=-1)
local function stock(key)
  return tonumber(redis.call('get', key))
end
