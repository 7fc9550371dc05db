package support

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// luaInteger returns what RESP2 would have sent as an integer.
func luaInteger(reply any) (int64, bool) {
	switch v := reply.(type) {
	case int64:
		return v, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// luaText returns what RESP2 would have sent as a string.
func luaText(reply any) (string, bool) {
	switch v := reply.(type) {
	case string:
		return v, true
	case *big.Int:
		return v.String(), true
	case float64:
		if size := math.Abs(v); size >= 1e-4 && size < 1e17 {
			return strconv.FormatFloat(v, 'f', -1, 64), true
		}
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(v), "+")), true // 0, 1e+21, inf
	}
	return "", false
}

// luaItems returns what RESP2 would have sent as an array.
func luaItems(reply any) ([]any, bool) {
	switch v := reply.(type) {
	case []any:
		return v, true
	case map[any]any:
		items := make([]any, 0, 2*len(v))
		for key, value := range v {
			items = append(items, key, value)
		}
		return items, true
	}
	return nil, false
}

// luaMissing stands for an element beyond the end of an array.
type luaMissing struct{}

// A luaMismatch is a reply, or a part of one, that does not fit its declared type.
type luaMismatch struct {
	path  string // such as ".jobs[2].id"; empty for the whole reply
	want  string
	got   any
	cause error
}

func (e *luaMismatch) Error() string {
	text := fmt.Sprintf("reply%s: expected %s, got %s", e.path, e.want, luaDescribe(e.got))
	if e.cause != nil {
		text += ": " + e.cause.Error()
	}
	return text
}

func (e *luaMismatch) Unwrap() error {
	if nested, ok := e.got.(error); ok {
		return nested
	}
	return e.cause
}

// luaWithin puts the field or index that holds a mismatch in front of its path.
func luaWithin(step string, err error) error {
	var mismatch *luaMismatch
	if errors.As(err, &mismatch) {
		mismatch.path = step + mismatch.path
	}
	return err
}

func luaDescribe(reply any) string {
	if n, ok := luaInteger(reply); ok {
		return fmt.Sprintf("the integer %d", n)
	}
	if text, ok := luaText(reply); ok {
		if len(text) > 64 {
			text = text[:64] + "..."
		}
		return fmt.Sprintf("the string %q", text)
	}
	if items, ok := luaItems(reply); ok {
		return fmt.Sprintf("an array of length %d", len(items))
	}
	switch reply := reply.(type) {
	case error:
		return fmt.Sprintf("the error %q", reply)
	case luaMissing:
		return "the end of the array"
	}
	return "nil"
}
