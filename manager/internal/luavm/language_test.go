package luavm

import (
	"slices"
	"strings"
	"sync"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func expectOutput(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		s := newScript(t)
		s.value(c[0])
		if got := s.output(); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestWhatGopherLuaGetsWrongIsRight(t *testing.T) {
	expectOutput(t, [][2]string{
		{`local a,b=1,2 a,b=b,a print(a,b)`, "2 1"},
		{`local x,y=1,2 x,y=-y,x print(x,y)`, "-2 1"},
		{`local t,a={x=1},2 t.x,a=a,t.x print(t.x,a)`, "2 1"},
		{`local n=0 local function inc() n=n+1 end pcall(error,"x") inc() print(n)`, "1"},
		{`local f=coroutine.wrap(function() print(pcall(function() return coroutine.yield(1)+1 end)) end) print(f()) f(4)`, "1|true 5"},
		{`t={3,2,1} t[#t]=nil table.sort(t) print(table.remove(t))`, "3"},
		{`local t={} for i=1,2600 do t[i]="x" end print(#table.concat(t))`, "2600"},
		{`print((pcall(string.format,"%d","abc")),(pcall(string.format,"%d",nil)))`, "false false"},
		{`print(tonumber("1e3"),math.huge,"010"+0,-"010")`, "1000 inf 10 -10"},
		{`print(("a cat"):match("%f[%a]c%a+"))`, "cat"},
		{`local t={} t[3e7]=1 print(#t,t[3e7],next(t))`, "0 1 30000000 1"},
		{`local f=coroutine.wrap(function() local a,b=coroutine.yield() print(a,b) end) f() f(1)`, "1 nil"},
		{`print(math.log10(1000)==3,("é"):upper(),0.1+0.2)`, "true é 0.3"},
	})
}

func TestDocumentedDifferencesFromLua51(t *testing.T) {
	expectOutput(t, [][2]string{
		{`print(2^53,-2^53,1e15,2^53*2,0/0,-1*0,"id"..123456789012345678/1000)`, "9007199254740992 -9007199254740992 1000000000000000 1.8014398509482e+16 nan 0 id1.2345678901235e+14"},
		{`print(tonumber("nan"),tonumber("inf"),tonumber("-Infinity"),tonumber("-ff",16))`, "nil nil nil -255"},
		{`local t={} t.z=1 t.a=2 t[9]=3 t[1]=4 for k in pairs(t) do print(k) end`, "1|z|a|9"},
		{`local t={"b1","a1","b2","a2"} table.sort(t,function(a,b) return a:byte()<b:byte() end) print(table.unpack(t))`, "a1 a2 b1 b2"},
		{`print(math.log(8,2),xpcall(math.max,error,1,2))`, "3 true 2"},
		{`print(select(2,pcall(assert,false,{7}))[1],getmetatable(""))`, "7 false"},
		{`print(io,os.execute,debug,package,load,loadstring,loadfile,dofile,collectgarbage,setfenv,string.dump)`, strings.Repeat("nil ", 10) + "nil"},
		{`local t=setmetatable({},{__mode="kv"}) t[{}]={} print(getmetatable(t).__mode,next(t)~=nil)`, "kv true"},
		{`for i=1,3 do if i==2 then goto continue end local x=i print(x) ::continue:: end`, "1|3"},
		{`local f,i={},1 ::top:: local x=i f[i]=function() return x end i=i+1 if i<3 then goto top end print(f[1](),f[2]())`, "1 2"},
		{`local f for i=1,2 do do local x=i f=function() return x end goto out end end ::out:: local a,b,c,d,e=0,0,0,0,0 print(f())`, "1"},
	})
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for source, want := range map[string]string{
		"local t={}\n\nreturn t.stats.hp":                        "t.lua:3: attempt to index field 'stats' (a nil value)",
		"local function f() error('mine',2) end\nf()":            "t.lua:2: mine",
		"\nerror('bare',0)":                                      "t.lua:2: bare",
		"local _,e=pcall(function()\nerror('in') end)\nerror(e)": "t.lua:2: in",
		"error({code=7})":                                        `t.lua:1: {"code":7}`,
		"error({message='said'})":                                "t.lua:1: said",
		"error()":                                                "t.lua:1: error raised with a nil value",
		`error("a\nb\27[2J\255")`:                                `t.lua:1: a\nb\x1b[2J\xff`,
		"for k in {} do end":                                     "t.lua:1: attempt to call a table value: a for loop needs pairs(t) or ipairs(t)",
		"\nnested(5)":                                            "t.lua:2: bad argument #1 to nested (function expected, got number)",
		"coroutine.yield()":                                      "t.lua:1: attempt to yield from outside a coroutine",
		"coroutine.wrap(function()\nlocal _=#x end)()":           "t.lua:2: attempt to get length of global 'x' (a nil value)",
		"table.insert({},0,1)":                                   "t.lua:1: bad argument #2 to 'insert' (position out of bounds)",
	} {
		if got := newScript(t).failure(source).Error(); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestTracebackCrossesCoroutinesAndStaysShort(t *testing.T) {
	s := newScript(t)
	got := s.failure("local function inner() error('x') end\nlocal gen=coroutine.wrap(function() inner() end)\ngen()").Traceback
	want := "stack traceback:\n\t[Go]: in function 'error'\n\tt.lua:1: in function 'inner'\n\tt.lua:2: in function <t.lua:2>" +
		"\n\t[Go]: in function 'gen'\n\tt.lua:3: in main chunk"
	if got != want {
		t.Errorf("got %s", got)
	}
	e := s.failure("local function f(n) if n==0 then error(('x'):rep(9999)) end f(n-1) end f(1000)")
	if lines := strings.Count(e.Traceback, "\n"); lines > 30 || len(e.Error()) > 2*maxMessage {
		t.Errorf("%d lines of traceback, %d bytes of message", lines, len(e.Error()))
	}
}

func TestRandomNumbersBelongToTheVM(t *testing.T) {
	chunk, err := Compile("t.lua", []byte(`local t={} for i=1,200 do t[i]=math.random(1e6)..""..i%7 end return table.concat(t)`))
	if err != nil {
		t.Fatal(err)
	}
	var rolls [3]lua.LValue
	var group sync.WaitGroup
	for i, seed := range []uint64{1, 1, 2} {
		group.Go(func() {
			vm := New(Config{Seed: seed})
			defer vm.Close()
			rolls[i], _ = vm.Call(vm.Load(chunk, vm.NewEnv()))
		})
	}
	group.Wait()
	if rolls[0] != rolls[1] || rolls[0] == rolls[2] {
		t.Errorf("seeds 1, 1 and 2 gave %.20v", rolls)
	}
}

func TestEnvsShareNoGlobalsOrStringMethods(t *testing.T) {
	s := newScript(t)
	old := s.value(`x=1 function string.tag() return "old" end math.pi=3 return function() print(x,(""):tag(),math.pi) end`)
	s.env = s.NewEnv()
	s.value(`print(x,("").tag,math.pi>3) function string.tag() return "new" end`)
	if _, err := s.Call(old.(*lua.LFunction)); err != nil {
		t.Fatal(err)
	}
	if got := s.output(); got != "nil nil true|1 old 3" {
		t.Error(got)
	}
}

func TestGoCanWalkATableWithSparseKeys(t *testing.T) {
	table := newScript(t).value(`local t={"a"} t[7]=1 t.x=1 t[3e7]=1 return t`).(*lua.LTable)
	var keys []string
	for k, _ := table.Next(lua.LNil); k != lua.LNil && len(keys) < 9; k, _ = table.Next(k) {
		keys = append(keys, k.String())
	}
	if !slices.Equal(keys, []string{"1", "7", "x", "30000000"}) || table.Len() != 1 {
		t.Error(keys, table.Len())
	}
}
