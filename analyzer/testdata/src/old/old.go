package old

const Count = "return redis.call('sintercard', 1, KEYS[1])" // want `SINTERCARD`
