package plain

import "fmt"

const Missing = "if redis.call(\"get\", KEYS[1]) == nil then return 0 end return 1" // want `\[nil-vs-false\]`

const head = `local key = KEYS[1] .. oops ` // want `\[undefined-global\]`

const one, two = head + "return key", head + "return {key}"

const Count = "return redis.call('sintercard', 1, KEYS[1])"

var Template = fmt.Sprintf("return KEYS[%d]", 1)
