package find

import (
	"path/filepath"

	"github.com/luagen/luagen/internal/gosource"
	"github.com/luagen/luagen/luaparse"
)

// A Script is a script and what Go code tells about it. One from a .lua file
// has at most a Usage, which comes from the code that embeds the file.
type Script = gosource.Script

// Scripts reads the scripts in the .lua files and then those in the .go files.
func (f *Files) Scripts() ([]Script, error) {
	inGo, err := f.goContents()
	if err != nil {
		return nil, err
	}
	scripts, err := f.luaScripts(inGo.Embeds)
	for _, s := range scripts {
		s.Fragment = s.Fragment || hasForeignInclude(s.Script)
	}
	return append(scripts, inGo.Scripts...), err
}

// LuaScripts reads the scripts in the .lua files. A file that was found in a
// folder is left out if it has nothing to do with Redis.
func (f *Files) LuaScripts() ([]Script, error) {
	return f.luaScripts(nil)
}

func (f *Files) luaScripts(embeds []gosource.Embed) ([]Script, error) {
	loaded, err := luaparse.Load(f.Lua)
	if err != nil {
		return nil, err
	}
	embedded := map[string][]gosource.Embed{}
	for _, e := range embeds {
		embedded[e.Path] = append(embedded[e.Path], e)
	}

	scripts := make([]Script, len(loaded))
	verdicts := make([]verdict, len(loaded))
	for i, s := range loaded {
		scripts[i].Script = s
		sent, fragment := false, false
		for _, e := range embedded[filepath.Clean(s.File.Path)] {
			scripts[i].Add(e.Usage)
			sent, fragment = sent || e.Sent, fragment || e.Fragment
		}
		switch {
		case f.named[s.File.Path], sent:
			verdicts[i] = forRedis
		case fragment:
			verdicts[i] = unfinished
		default:
			verdicts[i] = judge(s)
		}
	}
	return f.choose(scripts, verdicts), nil
}

// choose returns the scripts that are for Redis. One that could be for anything
// goes by its folder: that must hold no other Lua, and be named or hold a script.
func (f *Files) choose(scripts []Script, verdicts []verdict) []Script {
	holds := map[string]verdict{}
	for _, root := range f.Roots {
		holds[root] = forRedis
	}
	for i, s := range scripts {
		holds[filepath.Dir(s.File.Path)] |= verdicts[i]
	}
	var chosen []Script
	for i, s := range scripts {
		if verdicts[i] == forRedis || verdicts[i] == neutral && holds[filepath.Dir(s.File.Path)]&(forRedis|unrelated) == forRedis {
			chosen = append(chosen, s)
		}
	}
	return chosen
}
