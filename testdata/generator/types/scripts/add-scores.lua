-- AddScores adds to a board and returns all of it.
--
-- @key board
-- @arg scores... Score
-- @returns []flat Score
-- @type Score {member UserID, score float}  A Score is one line of a board.
-- @type UserID string
for i = 1, #ARGV, 2 do
  redis.call('zadd', KEYS[1], ARGV[i + 1], ARGV[i])
end
return redis.call('zrange', KEYS[1], 0, -1, 'withscores')
