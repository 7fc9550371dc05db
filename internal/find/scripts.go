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

	var scripts []Script
	for _, s := range loaded {
		script, sent, fragment := Script{Script: s}, false, false
		for _, e := range embedded[filepath.Clean(s.File.Path)] {
			script.Add(e.Usage)
			sent, fragment = sent || e.Sent, fragment || e.Fragment
		}
		if f.named[s.File.Path] || sent || !fragment && isForRedis(s) && !isTemplate(s) {
			scripts = append(scripts, script)
		}
	}
	return scripts, nil
}
