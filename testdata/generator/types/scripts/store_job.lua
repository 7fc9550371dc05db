-- @key key
-- @arg job json(example.com/app/model.Job)
-- @arg labels json(Labels)
-- @returns {job json(example.com/app/model.Job), labels json(Labels)}
-- @name SaveJob
redis.call('hset', KEYS[1], 'job', ARGV[1], 'labels', ARGV[2])
return redis.call('hmget', KEYS[1], 'job', 'labels')
