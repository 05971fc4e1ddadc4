//go:build unix

package acceptance_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/proctest"
)

const valuesScript = `
event "put" { args = { key = "string", box = "table" }, run = function(p, args)
  p:set(args.key, args.box.value)
  zone:set(args.key, args.box.value)
end }
event "take" { args = { key = "string" }, run = function(p, args)
  return { p:get(args.key), zone:get(args.key) }
end }

local function nested(depth)
  local value = 1
  for _ = 1, depth do value = { value } end
  return value
end
local function largest(extra) return string.rep("é", (LARGEST - 2) / 2) .. extra end

event "put_extremes" { run = function(p)
  p:set("largest", largest(""))
  p:set("deepest", nested(32))
  p:set("list", json.array())
  p:set("table", {})
end }
event "check_extremes" { run = function(p)
  local depth, value = 0, p:get("deepest")
  while type(value) == "table" do depth, value = depth + 1, value[1] end
  return { p:get("largest") == largest(""), depth, p:get("list"), p:get("table") }
end }

local mistakes = {
  cycle = function() local t = {} t.self = t return t end,
  nan = function() return { 0 / 0 } end,
  infinity = function() return math.huge end,
  ["function"] = function() return { print } end,
  entity = function(p) return p end,
  bytes = function() return "\255" end,
  large = function() return largest("x") end,
  deep = function() return nested(33) end,
}
event "mistake" { args = { kind = "string" }, run = function(p, args)
  p:set("kept", "changed")
  zone:set("kept", "changed")
  p:set("bad", mistakes[args.kind](p))
end }
event "long_key" { run = function(p)
  p:set("kept", "changed")
  p:set(string.rep("k", 129), 1)
end }
`

// exactJSON keeps each number as written, so that a rounded integer shows.
func exactJSON(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	noError(t, decoder.Decode(&value))
	return value
}

func TestStoredValuesComeBackExactly(t *testing.T) {
	values := map[string]string{
		"kept":   `"as it was"`,
		"nested": `{"bag":[{"item":"sword","tags":["a",[],{}]},false,0.1],"":{"Key":1,"key":2,"key ":3}}`,
		"text":   `"😀 𝔘 李 עברית e\u0301 \u00e9 \ufeff \u2028 \uffff \" \\ ' %s ? \r\n\t"`,
		"nul":    `"a\u0000b\u0000"`, "empty": `""`, "false": `false`, "array": `[]`, "object": `{}`, "digits": `"007"`,
		"integers": `[9007199254740992,-9007199254740992,9007199254740991,4294967297,0]`,
		"floats":   `[0.1,-2.5,0.30000000000000004,1e-300]`,
		"gold":     `1`, "Gold": `2`, "GOLD": `3`, "gold ": `4`, " gold": `5`, "góld": `6`, "go\u0301ld": `7`, "gold\x00": `8`,
		"😀": `9`, "😁": `10`, `'; DROP TABLE ss_zones; -- \`: `11`, strings.Repeat("é", store.MaxKey/2): `12`,
	}
	onEachDatabase(t, func(t *testing.T, url string) {
		script := strings.ReplaceAll(valuesScript, "LARGEST", fmt.Sprint(store.MaxValue))
		s := proctest.Serve(t, "--world", proctest.World(t, map[string]string{"values.lua": script}), "--database", url)
		ana := enrol(t, s, "ana")
		p := ana.join(t, s)
		for key, value := range values {
			p.Do("put", map[string]any{"key": key, "box": json.RawMessage(`{"value":` + value + `}`)})
		}
		p.Do("put_extremes", nil)
		for _, kind := range []string{"cycle", "nan", "infinity", "function", "entity", "bytes", "large", "deep"} {
			if verdict := p.Verdict(p.Send("mistake", map[string]string{"kind": kind})); verdict.Reason != events.ReasonScriptError {
				t.Errorf("storing %s: %+v", kind, verdict)
			}
		}
		if verdict := p.Verdict(p.Send("long_key", nil)); verdict.Reason != events.ReasonScriptError {
			t.Errorf("storing under a long key: %+v", verdict)
		}
		s.AwaitLog("values.lua:", 2)

		check := func(when string) {
			for key, value := range values {
				got := p.Do("take", map[string]string{"key": key})
				if !reflect.DeepEqual(exactJSON(t, got), exactJSON(t, "["+value+","+value+"]")) {
					t.Errorf("%s, %q is %s for the player and the zone, not %s", when, key, got, value)
				}
			}
			if got := p.Do("check_extremes", nil); got != `[true,32,[],{}]` {
				t.Errorf("%s, the extremes are %s", when, got)
			}
			if got := p.Do("take", map[string]string{"key": "bad"}); got != `{}` {
				t.Errorf("%s, a refused value is %s", when, got)
			}
		}
		check("at first")
		s.Kill()
		dropClient(p.Client)
		s.Start()
		p = ana.join(t, s)
		check("after a restart")
	})
}
