package find

import (
	"cmp"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/luagen/luagen/internal/redisspec"
	"github.com/luagen/luagen/luaparse"
)

// isForRedis reports whether a file is meant for Redis, and not for an editor,
// a game or a web server. It need not be valid Lua.
func isForRedis(script *luaparse.Script) bool {
	text := cmp.Or(script.Text, script.File.Text) // the first is empty if the file is too large
	switch {
	case script.Shebang != nil, strings.HasPrefix(text, "#!lua"):
		return true
	case script.Header != nil && !strings.Contains(text, "require"): // modules are documented with @arg and @returns too
		return true
	case script.Header != nil && len(script.Problems) == 0, strings.Contains(text, `@include "`):
		return true
	}
	return usesSandbox(text)
}

// usesSandbox reports whether text uses KEYS, ARGV or redis.call and its like
// outside strings and comments, without having defined them itself.
func usesSandbox(text string) bool {
	if !strings.Contains(text, "KEYS") && !strings.Contains(text, "ARGV") && !strings.Contains(text, "redis.") && !strings.Contains(text, "server.") {
		return false
	}
	scanner, lexer := parse.NewScanner(strings.NewReader(text), ""), &parse.Lexer{}
	defined := map[string]bool{}
	var before, name, after, next ast.Token
	for name.Type != parse.EOF {
		before, name, after = name, after, next
		next, _ = scanner.Scan(lexer)
		if name.Type != parse.TIdent || before.Type == '.' || before.Type == ':' || defined[name.Str] {
			continue
		}
		switch name.Str {
		case "KEYS", "ARGV":
			if after.Type != '=' && after.Type != '.' {
				return true
			}
		case "redis", "server":
			// A web server has a log too.
			if after.Type == '.' && next.Str != "log" && next.Str != "debug" && redisspec.Global("redis."+next.Str) != 0 {
				return true
			}
		default:
			continue
		}
		defined[name.Str] = after.Type == '=' && next.Str != name.Str
	}
	return false
}
