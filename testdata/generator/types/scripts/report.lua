-- Report returns whatever its argument evaluates to.
--
-- @arg lua
-- @returns {user_id UserID, counts map[string]int, jobs []{id int, state enum(active, paused)}, retry_after duration(ms)?}
return loadstring(ARGV[1])()
