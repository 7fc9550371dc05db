package support

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func luaAny(reply any) (any, error) {
	switch reply.(type) {
	case error, luaMissing:
		return nil, &luaMismatch{want: "a value", got: reply}
	}
	return reply, nil
}

func luaString(reply any) (string, error) {
	text, ok := luaText(reply)
	if !ok {
		return "", &luaMismatch{want: "a string", got: reply}
	}
	return text, nil
}

func luaBytes(reply any) ([]byte, error) {
	text, err := luaString(reply)
	return []byte(text), err
}

func luaInt(reply any) (int64, error) {
	if n, ok := luaInteger(reply); ok {
		if n <= -1<<53 || n >= 1<<53 {
			cause := errors.New("from 2^53 up Lua may have rounded it, so return a string instead")
			return 0, &luaMismatch{want: "an exact integer", got: reply, cause: cause}
		}
		return n, nil
	}
	text, _ := luaText(reply)
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, &luaMismatch{want: "a 64-bit integer", got: reply}
	}
	return n, nil
}

// luaFloat refuses an integer reply, which Redis makes by dropping the fraction.
func luaFloat(reply any) (float64, error) {
	text, _ := luaText(reply)
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) {
		return 0, &luaMismatch{want: "a float in a string", got: reply}
	}
	return f, nil
}

func luaBool(reply any) (bool, error) {
	if reply == nil || reply == "OK" {
		return reply != nil, nil
	}
	n, ok := luaInteger(reply)
	if !ok || n < 0 || n > 1 {
		return false, &luaMismatch{want: "a bool (1, OK, 0 or nil)", got: reply}
	}
	return n == 1, nil
}

func luaJSON[T any](reply any) (T, error) {
	var v T
	text, ok := luaText(reply)
	if !ok {
		return v, &luaMismatch{want: "JSON text", got: reply}
	}
	err := json.Unmarshal([]byte(text), &v)
	if err == nil && strings.TrimSpace(text) == "null" {
		// Unmarshal passes over a null that T cannot hold, and leaves a zero value.
		if back, _ := json.Marshal(v); string(back) != "null" {
			err = errors.New("the type has no null")
		}
	}
	if err != nil {
		return v, &luaMismatch{want: fmt.Sprintf("JSON for %T", v), got: reply, cause: err}
	}
	return v, nil
}

func luaIntEnum[T ~int64](members []T) func(any) (T, error) {
	return func(reply any) (T, error) {
		n, err := luaInt(reply)
		if err != nil || !slices.Contains(members, T(n)) {
			return 0, &luaMismatch{want: fmt.Sprintf("one of %d", members), got: reply}
		}
		return T(n), nil
	}
}

func luaStringEnum[T ~string](members []T) func(any) (T, error) {
	return func(reply any) (T, error) {
		text, ok := luaText(reply)
		if !ok || !slices.Contains(members, T(text)) {
			return "", &luaMismatch{want: fmt.Sprintf("one of %q", members), got: reply}
		}
		return T(text), nil
	}
}
