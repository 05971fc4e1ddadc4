package luavm

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestEncodeIsCompactAndSorted(t *testing.T) {
	s := newScript(t)
	for source, want := range map[string]string{
		`nil`:                                `null`,
		`{b=1,a={true,false},B="é😀"}`:        `{"B":"é😀","a":[true,false],"b":1}`,
		`{{},json.array(),json.null}`:        `[{},[],null]`,
		`{2^53,-2^53,1e15,0.1,1e-7,2^53*2}`:  `[9007199254740992,-9007199254740992,1000000000000000,0.1,1e-07,1.8014398509481984e+16]`,
		`"\"\\\n\r\t\0\31<"`:                 `"\"\\\n\r\t\u0000\u001f<"`,
		`{[3]="c",[2]="b",[1]="a"}`:          `["a","b","c"]`,
		`(function(t) return {t,t} end)({})`: `[{},{}]`,
	} {
		if got, err := s.Encode(s.value("return "+source), len(want)); got != want {
			t.Errorf("%s: got %s (%v), want %s", source, got, err, want)
		}
	}
}

func TestEncodeNamesThePathAndTheCause(t *testing.T) {
	s := newScript(t)
	for source, want := range map[string]string{
		`return {items={1,2,{owner=print}}}`:           "items[3].owner: a function is not plain data",
		`local t={a={}} t.a.up=t return t`:             "a.up: table contains itself",
		`return {["odd key"]=0/0}`:                     `["odd key"]: NaN`,
		`return {1/0}`:                                 "[1]: infinity",
		`return {s=("é"):sub(1,1)}`:                    "s: string is not valid UTF-8",
		`return {["\255"]=1}`:                          "not valid UTF-8",
		`return {1,x=2}`:                               "mixed keys",
		`return {1,nil,3}`:                             "no item 2",
		`return {bag={[1001]=2}}`:                      "bag: list is sparse, with no item 1",
		`return {[0]=1}`:                               "key 0 is neither",
		`return {[true]=1}`:                            "a boolean cannot be a key",
		`return ("x"):rep(199)`:                        "the limit is 200 bytes",
		`local t={} for i=1,32 do t={t} end return t`:  "depth of 32",
		`return {co=coroutine.create(function() end)}`: "co: a thread",
	} {
		if _, err := s.Encode(s.value(source), 200); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestEveryDoubleComesBackExactly(t *testing.T) {
	s, random := newScript(t), rand.New(rand.NewPCG(1, 1))
	numbers := []float64{math.Copysign(0, -1), math.MaxFloat64, math.SmallestNonzeroFloat64, maxExact, -maxExact, maxExact + 2, 1e21}
	for range 5000 {
		numbers = append(numbers, math.Float64frombits(random.Uint64()&^(1<<52)), float64(random.Int64()>>random.IntN(63)))
	}
	for _, x := range numbers {
		text, _ := s.Encode(lua.LNumber(x), 0)
		if v, err := s.Decode(text); err != nil || math.Float64bits(float64(v.(lua.LNumber))) != math.Float64bits(x) {
			t.Fatalf("%v became %s and then %v (%v)", x, text, v, err)
		}
	}
}

func TestDecodeKeepsOrderAndTheNullsOfArrays(t *testing.T) {
	expectOutput(t, [][2]string{
		{`for k in pairs(json.decode('{"z":1,"gone":null,"a":2,"A":3}')) do print(k) end`, "z|a|A"},
		{`local t=json.decode('[1,null,[],{},null]') print(#t,t[2]==json.null,t[2],json.encode(t))`, "5 true null [1,null,[],{},null]"},
		{`local t=json.decode('[1]') t[1]=nil print(json.encode(t),json.decode(' null '),json.decode('"\\ud83d\\ude00"'))`, "[] nil 😀"},
	})
}

func TestDecodeRefusesWhatCannotBeKept(t *testing.T) {
	s := newScript(t)
	nest := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	if _, err := s.Decode(nest(maxJSONDepth)); err != nil {
		t.Error(err)
	}
	for text, want := range map[string]string{
		``: "invalid JSON", `{"a":1,}`: "invalid JSON", `1 2`: "invalid JSON", `NaN`: "invalid JSON", "\"\xff\"": "UTF-8",
		`[1e999]`: "too large", `9007199254740993`: "as a string", nest(33): "depth of 32", nest(100_000): "depth",
	} {
		if _, err := s.Decode(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", text, err, want)
		}
	}
}

// withoutNullFields drops what Decode drops.
func withoutNullFields(v any) any {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			withoutNullFields(item)
		}
	case map[string]any:
		for key, item := range v {
			if withoutNullFields(item) == nil {
				delete(v, key)
			}
		}
	}
	return v
}

func FuzzDecodeThenEncodeKeepsTheValue(f *testing.F) {
	f.Add(`{"a":[1,-2.5e3,null,{"b":null}],"\u00e9\n":"\ud800","a ":true, "":false}`)
	s := newScript(f)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := s.Decode(text)
		if err != nil {
			return
		}
		again, err := s.Encode(v, 0)
		var want, got any
		if err != nil || json.Unmarshal([]byte(text), &want) != nil || json.Unmarshal([]byte(again), &got) != nil ||
			!reflect.DeepEqual(got, withoutNullFields(want)) {
			t.Fatalf("%q became %q (%v)", text, again, err)
		}
	})
}

func TestPlainValuesTravelBetweenVMs(t *testing.T) {
	from, to := newScript(t), newScript(t)
	copied := Export(from.value(`local shared={n=1}
		local t={"a",f=print,[print]=1,[5000]=2.5,[true]=false,x=shared,y=shared,[shared]="key",j=json.decode("[[],null]")}
		t.self=t return setmetatable(t,{})`))
	to.env.RawSetString("t", to.Import(copied.Value))
	to.value(`print(t[1],t.f,t[5000],t[true],t.x==t.y,t[t.x],t.self==t,json.encode(t.j),getmetatable(t))`)
	if got := to.output(); got != "a nil 2.5 false true key true [[],null] nil" || len(copied.Tables[0].Entries) != 8 || copied.Truncated {
		t.Error(got, copied.Tables[0], copied.Truncated)
	}
	if to.Import(Exported{}.Value) != lua.LNil || to.Import(Export(from.env.RawGetString("print")).Value) != lua.LNil {
		t.Error("nothing did not import as nil")
	}
}

func TestExportKeepsWhatIsNearestWhenThereIsTooMuch(t *testing.T) {
	s := newScript(t)
	state, log := s.value(`return {log={},hp=7}`).(*lua.LTable), s.L.NewTable()
	for i := range maxPlainValues {
		log.Append(lua.LNumber(i))
	}
	state.RawSetString("log", log)
	copied := Export(state)
	if hp := s.Import(copied.Value).(*lua.LTable).RawGetString("hp"); !copied.Truncated || hp != lua.LNumber(7) {
		t.Error(copied.Truncated, hp)
	}
}
