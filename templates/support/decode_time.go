package support

import (
	"math"
	"strconv"
	"strings"
	"time"
)

func luaDuration(unit time.Duration) func(any) (time.Duration, error) {
	return func(reply any) (time.Duration, error) {
		n, err := luaInt(reply)
		if err != nil {
			return 0, err
		}
		return luaUnits{n: n, unit: unit}.toDuration(reply)
	}
}

func luaFloatDuration(unit time.Duration) func(any) (time.Duration, error) {
	return func(reply any) (time.Duration, error) {
		u, err := luaFloatUnits(reply, unit)
		if err != nil {
			return 0, err
		}
		return u.toDuration(reply)
	}
}

func luaTime(unit time.Duration) func(any) (time.Time, error) {
	return func(reply any) (time.Time, error) {
		n, err := luaInt(reply)
		if err != nil {
			return time.Time{}, err
		}
		return luaUnits{n: n, unit: unit}.toTime(reply)
	}
}

func luaFloatTime(unit time.Duration) func(any) (time.Time, error) {
	return func(reply any) (time.Time, error) {
		u, err := luaFloatUnits(reply, unit)
		if err != nil {
			return time.Time{}, err
		}
		return u.toTime(reply)
	}
}

// luaUnits is n times unit, plus a rest of the same sign.
type luaUnits struct {
	n          int64
	unit, rest time.Duration
}

// luaFloatUnits reads each side of the decimal point by itself, because one
// float64 has too few digits for a Unix time to the nanosecond.
func luaFloatUnits(reply any, unit time.Duration) (luaUnits, error) {
	f, err := luaFloat(reply)
	if err != nil {
		return luaUnits{}, err
	}
	text, _ := luaText(reply)
	if math.Abs(f) < 1 || strings.ContainsAny(text, "eEpP") {
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	whole, _, _ := strings.Cut(text, ".")
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return luaUnits{}, &luaMismatch{want: "a number within 64 bits", got: reply}
	}
	var fraction float64
	if digits := text[len(whole):]; len(digits) > 1 {
		fraction, _ = strconv.ParseFloat(digits, 64) // luaFloat has accepted them
	}
	return luaUnits{n, unit, time.Duration(math.Round(math.Copysign(fraction, f) * float64(unit)))}, nil
}

func (u luaUnits) toDuration(reply any) (time.Duration, error) {
	whole := time.Duration(u.n) * u.unit
	d := whole + u.rest
	if int64(whole/u.unit) != u.n || (d < whole) != (u.rest < 0) {
		return 0, &luaMismatch{want: "a duration within 292 years", got: reply}
	}
	return d, nil
}

func (u luaUnits) toTime(reply any) (time.Time, error) {
	perSecond := int64(time.Second / u.unit)
	seconds := u.n / perSecond
	if seconds < -1<<62 || seconds > 1<<62 {
		return time.Time{}, &luaMismatch{want: "a time within the range of time.Time", got: reply}
	}
	return time.Unix(seconds, u.n%perSecond*int64(u.unit)+int64(u.rest)), nil
}
