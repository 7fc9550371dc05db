package support

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

func TestEncodeValues(t *testing.T) {
	for _, tt := range []struct{ got, want any }{
		{luaDurationArg(time.Nanosecond, time.Second), int64(1)},
		{luaDurationArg(-1001*time.Millisecond, time.Second), int64(-2)},
		{luaDurationArg(2*time.Second, time.Millisecond), int64(2000)},
		{luaDurationArg(0, time.Second), int64(0)},
		{luaDurationArg(math.MaxInt64, time.Second), int64(9223372037)},
		{luaFloatDurationArg(0, time.Second), "0"},
		{luaFloatDurationArg(100*time.Second, time.Second), "100"},
		{luaFloatDurationArg(-500*time.Microsecond, time.Millisecond), "-0.5"},
		{luaTimeArg("t", time.Unix(-1, 1), time.Second), int64(-1)},
		{luaTimeArg("t", time.Time{}, time.Millisecond), time.Time{}.UnixMilli()},
		{luaTimeArg("t", time.Unix(0, math.MinInt64), time.Nanosecond), int64(math.MinInt64)},
		{luaFloatTimeArg("t", time.Unix(-1, 25e7), time.Second), "-0.75"},
		{luaFloatArg("f", math.Inf(1)), math.Inf(1)},
		{luaIntEnumArg("e", time.Second, []time.Duration{time.Second}), int64(1e9)},
		{luaStringEnumArg("e", "a", []string{"a"}), "a"},
		{string(luaJSONArg("j", []int{1}).([]byte)), "[1]"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %#v, want %#v", tt.got, tt.want)
		}
	}
}

func TestUnsendableArguments(t *testing.T) {
	script := &luaScript{name: "S"}
	for want, arg := range map[string]any{
		"it is NaN":               luaFloatArg("x", math.NaN()),
		"json: unsupported type":  luaJSONArg("x", func() {}),
		"0 is not one of [1]":     luaIntEnumArg("x", 0, []int64{1}),
		`"" is not one of ["a"]`:  luaStringEnumArg("x", "", []string{"a"}),
		"0001-01-01":              luaTimeArg("x", time.Time{}, time.Nanosecond),
		"2262-04-11":              luaFloatTimeArg("x", time.Unix(0, math.MaxInt64).UTC().Add(1), time.Nanosecond),
		"it is absent, but a lat": luaAbsent("x"),
	} {
		err := script.checkedCall(1, "key", "first", arg, "last").err()
		if want = "S: cannot send x (ARGV[2]): " + want; !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
