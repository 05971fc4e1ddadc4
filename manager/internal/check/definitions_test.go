package check

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/slip"
	"github.com/superserver/superserver/manager/internal/worldtest"
	"github.com/superserver/superserver/scripts/editor"
)

var (
	classLine    = regexp.MustCompile(`^---@class (?:\(exact\) )?(\w+)(?:: (\w+))?`)
	fieldLine    = regexp.MustCompile(`^---@field (\w+)`)
	functionLine = regexp.MustCompile(`^function (?:(\w+)[.:])?(\w+)\(`)
	choicesLine  = regexp.MustCompile(`^---@(?:param (hook)|alias (ArgumentType)) (.*)`)
	helpLine     = regexp.MustCompile(`^---[^@].*\.$`)
)

// defined reads the names in the definitions, by class, and insists on help for each.
func defined(t *testing.T) map[string][]string {
	t.Helper()
	names := map[string][]string{}
	parents := map[string]string{}
	paths, _ := fs.Glob(editor.Definitions(), "*")
	for _, path := range paths {
		text, _ := fs.ReadFile(editor.Definitions(), path)
		class, helped := "", false
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			helped = line != "" && (helped || helpLine.MatchString(line))
			if m := classLine.FindStringSubmatch(line); m != nil {
				class = m[1]
				parents[class] = m[2]
			} else if m := choicesLine.FindStringSubmatch(line); m != nil {
				names[m[1]+m[2]] = append(names[m[1]+m[2]], word.FindAllString(m[3], -1)...)
			} else if m := fieldLine.FindStringSubmatch(line); m != nil {
				names[class], helped = append(names[class], m[1]), strings.HasSuffix(line, ".")
			} else if m := functionLine.FindStringSubmatch(line); m != nil {
				names[m[1]] = append(names[m[1]], m[2])
			}
			if (fieldLine.MatchString(line) || functionLine.MatchString(line)) && !helped {
				t.Errorf("%s: no help for %s", path, line)
			}
		}
	}
	for class, parent := range parents {
		for ; parent != ""; parent = parents[parent] {
			names[class] = append(names[class], names[parent]...)
		}
	}
	return names
}

func TestTheEditorsDefinitionsEqualTheBindings(t *testing.T) {
	names, api, tests := defined(t), script.API(), worldtest.API()
	vm := luavm.New(luavm.Config{})
	defer vm.Close()
	library := func(name string) (members []string) {
		vm.NewEnv().RawGetString(name).(*lua.LTable).ForEach(func(key, _ lua.LValue) { members = append(members, key.String()) })
		return members
	}
	names["UTF8"] = append(names["UTF8"], names["utf8"]...)
	names["Zone"] = append(names["Zone"], names["zone"]...)
	names["JSON"] = append(names["JSON"], names["json"]...)
	for class, bound := range map[string][]string{
		"": slices.Concat(api[""], tests[""], []string{"require"}), "JSON": library("json"),
		"bit": library("bit"), "os": library("os"), "UTF8": library("utf8"),
		"db": api["db"], "Player": api["player"], "NPC": api["npc"], "Zone": api["zone"], "Task": api["task"],
		"hook": api["hook"], "ArgumentType": api["type"], "Argument": api["argument {}"],
		"EventDeclaration": api["event {}"], "NPCDeclaration": api["npc {}"],
		"Test": tests["t"], "TestPlayer": tests["player"], "TestEntity": tests["npc"], "TestZone": tests["zone"],
		"shared": api["shared"], "SharedObject": api["object"], "characters": api["characters"],
		"http": api["http"], "HTTPOptions": script.RequestFields(),
		"JobDeclaration": api["job {}"], "TestSharedObject": tests["shared"],
	} {
		got, want := set{}, set{}
		got.add(names[class]...)
		if want.add(bound...); !slices.Equal(got.sorted(), want.sorted()) {
			t.Errorf("scripts/editor defines %q as\n%v\nbut the bindings are\n%v", class, got.sorted(), want.sorted())
		}
	}
	if len(api) != 16 || len(tests) != 6 {
		t.Error("the API has a new type; compare it above")
	}
}

func TestEveryFunctionHasASignatureForSlips(t *testing.T) {
	for _, name := range script.API()[""] {
		if slip.Function(name) == nil {
			t.Errorf("%s has no signature", name)
		}
	}
	paths, _ := fs.Glob(editor.Definitions(), "*")
	for _, path := range paths {
		text, _ := fs.ReadFile(editor.Definitions(), path)
		for line := range strings.Lines(string(text)) {
			m := functionLine.FindStringSubmatch(line)
			if m != nil && m[1] != "" && slip.Function(m[1]+"."+m[2]) == nil && slip.Method(m[1], m[2], false) == nil {
				t.Errorf("%s: no signature for %s", path, line)
			}
		}
	}
}
