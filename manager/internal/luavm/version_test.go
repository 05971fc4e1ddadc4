package luavm

import (
	"runtime/debug"
	"testing"
)

func TestOnlyTheTestedGopherLuaIsTaken(t *testing.T) {
	if err := CheckBuild(); err != nil {
		t.Error(err)
	}
	tested, newer := debug.Module{Path: gopherLua, Version: testedVersion}, debug.Module{Path: gopherLua, Version: "v1.9.0"}
	replaced := func(m, by debug.Module) *debug.Module {
		m.Replace = &by
		return &m
	}
	for how, c := range map[string]struct {
		module *debug.Module
		taken  bool
	}{
		"as tested":     {&tested, true},
		"raised":        {&newer, false},
		"put back":      {replaced(newer, tested), true},
		"replaced":      {replaced(tested, newer), false},
		"with a fork":   {replaced(tested, debug.Module{Path: "example.com/fork", Version: testedVersion}), false},
		"with a folder": {replaced(tested, debug.Module{Path: "../lua", Version: "(devel)"}), false},
	} {
		if err := checkVersion([]*debug.Module{{Path: "example.com/other", Version: "v2.0.0"}, c.module}); (err == nil) != c.taken {
			t.Errorf("%s: %v", how, err)
		}
	}
}
