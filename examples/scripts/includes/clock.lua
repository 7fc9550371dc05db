-- Returns the server's time in Unix milliseconds, so that callers need not agree on a clock.
local function now_ms()
  local time = redis.call('time')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
