package gen

import (
	"encoding/json"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"
)

// TestRoundTrip calls each of functions with the arguments in cases.json.
// The generator's test writes both, and the scripts.
func TestRoundTrip(t *testing.T) {
	var cases []struct {
		Args []json.RawMessage
		Want json.RawMessage
	}
	fill := func(v reflect.Value, data []byte) {
		if err := json.Unmarshal(data, v.Addr().Interface()); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := os.ReadFile("cases.json")
	fill(reflect.ValueOf(&cases).Elem(), data)

	protocol, _ := strconv.Atoi(os.Getenv("REDIS_PROTOCOL"))
	client := redis.NewClient(&redis.Options{Addr: os.Args[len(os.Args)-1], Protocol: protocol, ReadTimeout: time.Minute})
	defer client.Close()

	for seed, function := range functions {
		f, c := reflect.ValueOf(function), cases[seed]
		in := []reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(client)}
		for i := 2; i < f.Type().NumIn(); i++ {
			in = append(in, reflect.New(f.Type().In(i)).Elem())
		}
		for i, arg := range c.Args {
			if strings.HasSuffix(in[2].Type().Name(), "Params") {
				fill(in[2].Field(i), arg)
			} else {
				fill(in[2+i], arg)
			}
		}
		call := f.Call
		if f.Type().IsVariadic() {
			call = f.CallSlice
		}
		out := call(in)

		want := reflect.New(out[0].Type()).Elem()
		fill(want, c.Want)
		if err := out[len(out)-1]; !err.IsNil() {
			t.Errorf("seed %d, RESP%d: %v", seed, protocol, err)
		} else if diff := cmp.Diff(want.Interface(), out[0].Interface()); diff != "" {
			t.Errorf("seed %d, RESP%d (-want +got):\n%s", seed, protocol, diff)
		} else if len(out) == 3 && out[1].Bool() == (string(c.Want) == "null") {
			t.Errorf("seed %d, RESP%d: ok is %v for %s", seed, protocol, out[1], c.Want)
		}
	}
}
