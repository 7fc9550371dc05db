package support

import (
	"errors"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/internal/redistest"
)

func TestScriptError(t *testing.T) {
	errFull := errors.New("full")
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		c := s.Client(t)
		s.Do(t, "set", "k", "text")
		for _, test := range []struct {
			source, message string
			line            int
			full, needs7    bool
		}{
			{source: "\nerror('boom')", message: "boom", line: 2},
			{source: "\n\nreturn {} + 1", message: "attempt to perform arithmetic on a table value", line: 3},
			{source: "\nreturn redis.call('lpop', KEYS[1])", message: "WRONGTYPE Operation against a key holding the wrong kind of value", line: 2},
			{source: "\nredis.call('incr', KEYS[1])", message: "value is not an integer or out of range", line: 2},
			{source: "local _, e = pcall(function()\nerror('inner')\nend)\nerror(e)", message: "inner", line: 2},
			{source: "\nreturn +", message: "unexpected symbol near '+'", line: 2},
			{source: "return {err = 'boom'}", message: "boom"},
			{source: "return redis.error_reply('FULL')", message: "FULL", full: true},
			{source: "return redis.error_reply('FULL: 9 of 9')", message: "FULL: 9 of 9", full: true},
			{source: "return redis.error_reply('ERR FULL up')", message: "FULL up", full: true},
			{source: "return redis.error_reply('FULL_MOON tonight')", message: "FULL_MOON tonight"},
			{source: "return redis.error_reply('not FULL')", message: "not FULL"},
			{source: "\nerror('FULL up')", message: "FULL up", line: 2, full: true},
			{source: "\nerror('FULL up', 0)", message: "FULL up", line: 2, full: true},
			{source: "\nassert(false, 'FULL')", message: "FULL", line: 2, full: true},
			{source: "\nerror(redis.error_reply('FULL up'))", message: "FULL up", line: 2, full: true, needs7: true},
			{source: "#!lua\nerror('boom')", message: "boom", line: 2, needs7: true},
		} {
			if test.needs7 && s.Major < 7 {
				continue
			}
			script := scriptOf(test.source)
			script.errors = map[string]error{"FULL": errFull}
			err := luaRunNone(t.Context(), c, script.call(1, "k"))
			var got *ScriptError
			if !errors.As(err, &got) || got.Message != test.message || got.Line != test.line ||
				errors.Is(err, errFull) != test.full || !luaIsReply(err) {
				t.Errorf("%q: got %#v, want %+v", test.source, err, test)
			}
		}
	})
}

func TestErrorTextNamesTheIncludedFile(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		c := s.Client(t)
		s.Do(t, "lpush", "list", "x")
		s.Do(t, "set", "fraction", "1.5")
		for key, want := range map[string]string{
			"list":     "Reserve: scripts/lib/stock.lua:2: WRONGTYPE ",
			"fraction": "Reserve: scripts/reserve.lua:9: value is not an integer",
			"missing":  "Reserve: scripts/reserve.lua: SOLD_OUT try fewer",
		} {
			_, err := Reserve(t.Context(), c, key, 1)
			if err == nil || !strings.HasPrefix(err.Error(), want) || errors.Is(err, ErrSoldOut) != (key == "missing") {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}

func TestScriptErrorOnMiniredis(t *testing.T) {
	c := closing(t, redis.NewClient(&redis.Options{Addr: miniredis.RunT(t).Addr()}))
	err := luaRunNone(t.Context(), c, scriptOf("\nerror('boom')").call(0))
	if want := "Test: test.lua:2: boom"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestRefusalIsNoScriptError(t *testing.T) {
	eachServer(t, func(t *testing.T, s *redistest.Server) {
		_, err := count(t.Context(), restricted(t, s, "+@all", "~allowed:*"), "denied")
		wantError(t, err, false, "Test: NOPERM")
		if errors.As(err, new(*ScriptError)) {
			t.Errorf("%v is a ScriptError", err)
		}
	})
}

// restricted returns a client whose user has the given ACL rules.
func restricted(t *testing.T, s *redistest.Server, rules ...any) *redis.Client {
	s.Do(t, append([]any{"acl", "setuser", "app", "reset", "on", ">secret"}, rules...)...)
	return closing(t, redis.NewClient(&redis.Options{Addr: s.Addr, Username: "app", Password: "secret"}))
}

func TestUnfitReplyAndArgument(t *testing.T) {
	c := redistest.StartAny(t).Client(t)
	_, err := luaRun(t.Context(), c, scriptOf("return nil").call(0), asInt)
	wantError(t, err, false, "Test: want an integer")
	if errors.Is(err, redis.Nil) {
		t.Errorf("%v is redis.Nil", err)
	}

	spy := spyOn(c)
	_, err = Reserve(t.Context(), c, "k", -1)
	wantError(t, err, false, "Reserve: count: must not be negative")
	spy.want(t, "")
}
