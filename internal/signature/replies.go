package signature

import (
	"strconv"

	"github.com/luagen/luagen/internal/flow"
)

// forms is a set of the replies that a client can get.
type forms uint16

const (
	null        forms = 1 << iota // from false or cjson.null
	nothing                       // from nil, which ends an array and is null elsewhere
	yes                           // true, sent as 1
	okay                          // OK, as a status or a string
	integer                       // a number, truncated if need be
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
}

func survey(values []*flow.Value) replies {
	var all replies
	for _, v := range values {
		for _, c := range v.Alternatives() {
			f := formsOf(c)
			if all.forms |= f; f&array != 0 {
				all.arrays = append(all.arrays, c)
			}
		}
	}
	return all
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
	if v.Has(flow.Number) {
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
	case v.Exact, v.Has(flow.Status), v.Spells&flow.Nil != 0:
		return otherString
	case v.Spells == flow.Int:
		return digits
	}
	return decimal
}

// isInteger reports whether Go writes some int64 as s.
func isInteger(s string) bool {
	n, err := strconv.ParseInt(s, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == s
}
