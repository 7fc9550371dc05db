package signature

import (
	"strconv"
	"strings"

	"github.com/luagen/luagen/internal/flow"
)

// forms is a set of the replies that a client can get.
type forms uint16

const (
	null        forms = 1 << iota // from false or cjson.null
	nothing                       // from nil, which ends an array and is null elsewhere
	yes                           // true, sent as 1
	okay                          // OK, as a status or a string
	zero                          // the number 0
	integer                       // any other number, truncated if need be
	digits                        // a string that spells an integer
	decimal                       // a string that spells a number
	numeral                       // a constant string such as "0", which says nothing of other strings
	otherString                   // any other string or status
	array
	unknown
)

// replies sums up what one place of a result can hold.
type replies struct {
	forms  forms
	arrays []*flow.Value
	times  []flow.Time // what each number measures
}

func survey(values []*flow.Value) replies {
	var all replies
	for _, v := range values {
		for _, c := range v.Alternatives() {
			f := formsOf(c)
			if all.forms |= f; f&array != 0 {
				all.arrays = append(all.arrays, c)
			} else if f&^(null|nothing) != 0 {
				all.times = append(all.times, measureOf(c))
			}
		}
	}
	return all
}

// measureOf returns what time v is, unless it can also be a code such as TTL's -1.
func measureOf(v *flow.Value) flow.Time {
	if v.Sentinel != nil || v.Time.Form == flow.EitherForm || commandOf(v) == "TIME" && v.Time.Form == flow.Duration {
		return flow.Time{}
	}
	return v.Time
}

func formsOf(v *flow.Value) (f forms) {
	if _, ok := v.ErrorText(); ok {
		return 0
	}
	if status, ok := v.StatusText(); ok {
		if status.Exact && status.Text == "OK" {
			return okay
		}
		return otherString
	}
	switch {
	case v.Array() != nil:
		return array
	case v.Has(flow.Table | flow.Function):
		return unknown
	}
	if v.Has(flow.False | flow.Null) {
		f |= null
	}
	// Without evidence, a nil beside a number is that of tonumber on a string that is surely a number.
	if v.Has(flow.Nil) && (v.Absent != nil || !v.Has(flow.Number)) {
		f |= nothing
	}
	if v.Has(flow.True) {
		f |= yes
	}
	if v.Has(flow.Number) && v.Min == 0 && v.Max == 0 {
		f |= zero
	} else if v.Has(flow.Number) {
		f |= integer
	}
	return f | textForm(v)
}

func textForm(v *flow.Value) forms {
	switch {
	case !v.Has(flow.String | flow.Status):
		return 0
	case v.Exact && v.Text == "OK":
		return okay
	case v.Exact && isInteger(v.Text):
		return numeral
	case v.Exact, v.Has(flow.Status), v.Spells&flow.Nil != 0, isCursor(v):
		return otherString
	case v.Spells == flow.Int:
		return digits
	}
	return decimal
}

// isCursor reports whether v is the cursor of a scan, which may not fit an int64.
func isCursor(v *flow.Value) bool {
	return strings.HasSuffix(commandOf(v), "SCAN") && v.Spells == flow.Int
}

// isInteger reports whether Go writes some int64 as s.
func isInteger(s string) bool {
	n, err := strconv.ParseInt(s, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == s
}
