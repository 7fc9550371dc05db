package support

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// A luaUnsendable takes the place of an argument that cannot be sent faithfully.
type luaUnsendable struct {
	name   string
	reason error
}

// A luaAbsent takes the place of the optional argument that it names.
type luaAbsent string

// checkedCall is call for params that may be absent or unsendable.
func (s *luaScript) checkedCall(numKeys int, params ...any) *luaCall {
	for len(params) > 0 {
		if _, absent := params[len(params)-1].(luaAbsent); !absent {
			break
		}
		params = params[:len(params)-1]
	}
	for i, param := range params {
		if name, ok := param.(luaAbsent); ok {
			param = luaUnsendable{string(name), errors.New("it is absent, but a later argument is present")}
		}
		if bad, ok := param.(luaUnsendable); ok {
			return s.refuse(fmt.Errorf("cannot send %s (ARGV[%d]): %w", bad.name, i-numKeys+1, bad.reason))
		}
	}
	return s.call(numKeys, params...)
}

func luaFloatArg(name string, f float64) any {
	if math.IsNaN(f) {
		return luaUnsendable{name, errors.New("it is NaN")}
	}
	return f
}

func luaJSONArg(name string, v any) any {
	text, err := json.Marshal(v)
	if err != nil {
		return luaUnsendable{name, err}
	}
	return text
}

func luaIntEnumArg[T ~int64](name string, v T, members []T) any {
	if !slices.Contains(members, v) {
		return luaUnsendable{name, fmt.Errorf("%d is not one of %d", v, members)}
	}
	return int64(v)
}

func luaStringEnumArg[T ~string](name string, v T, members []T) any {
	if !slices.Contains(members, v) {
		return luaUnsendable{name, fmt.Errorf("%q is not one of %q", v, members)}
	}
	return string(v)
}

// luaDurationArg rounds away from zero, so that a short TTL never becomes 0.
func luaDurationArg(d, unit time.Duration) int64 {
	n := int64(d / unit)
	switch rest := d % unit; {
	case rest > 0:
		n++
	case rest < 0:
		n--
	}
	return n
}

func luaFloatDurationArg(d, unit time.Duration) string {
	return luaDecimal(int64(d/unit), d%unit, unit)
}

// luaTimeArg rounds down, as [time.Time.Unix] does.
func luaTimeArg(name string, t time.Time, unit time.Duration) any {
	n, err := luaUnixUnits(t, unit)
	if err != nil {
		return luaUnsendable{name, err}
	}
	return n
}

func luaFloatTimeArg(name string, t time.Time, unit time.Duration) any {
	n, err := luaUnixUnits(t, unit)
	if err != nil {
		return luaUnsendable{name, err}
	}
	rest := time.Duration(t.Nanosecond()) % unit
	if n < 0 && rest > 0 {
		n, rest = n+1, rest-unit
	}
	return luaDecimal(n, rest, unit)
}

func luaUnixUnits(t time.Time, unit time.Duration) (int64, error) {
	perSecond := int64(time.Second / unit)
	n := t.Unix()*perSecond + int64(t.Nanosecond())/int64(unit)
	if back := time.Unix(n/perSecond, n%perSecond*int64(unit)); back.Unix() != t.Unix() {
		return 0, fmt.Errorf("%v is too far from 1970 to count in steps of %v", t, unit)
	}
	return n, nil
}

// luaDecimal writes n + rest/unit exactly. The two must not differ in sign.
func luaDecimal(n int64, rest, unit time.Duration) string {
	sign := ""
	if n == 0 && rest < 0 {
		sign = "-"
	}
	text := fmt.Sprintf("%s%d.%09d", sign, n, rest.Abs()*(time.Second/unit))
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
