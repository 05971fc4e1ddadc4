package luavm

import (
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const (
	tooLong   = "ran too long"
	tooMuch   = "too much memory"
	tooBig    = "string too long"
	tooDeep   = "stack overflow"
	anyBudget = "script "
)

var runaways = []struct{ name, source, want string }{
	{"loop", `while true do end`, tooLong},
	{"arithmetic", `local x=0 for i=1,1e18 do x=x+i*2 end`, tooLong},
	{"pcall", `return pcall(function() while true do end end)`, tooLong},
	{"xpcall", `while true do xpcall(error,function() while true do end end) end`, tooLong},
	{"errors", `while true do pcall(error,"x") end`, tooLong},
	{"coroutine", `coroutine.resume(coroutine.create(function() while true do end end))`, tooLong},
	{"yields", `for _ in coroutine.wrap(function() while true do coroutine.yield(1) end end) do end`, tooLong},
	{"nested call", `nested(function() while true do end end) return 1`, tooLong},
	{"tail calls", `local function f() return f() end f()`, tooLong},
	{"comparator", `table.sort({1,2},function() while true do end end)`, tooLong},
	{"print", `while true do print("x") end`, tooLong},
	{"rep", `string.rep("x",1e11)`, tooBig},
	{"doubling", `local s="x" while true do s=s..s end`, tooBig},
	{"appending", `local s="" while true do s=s.."x" end`, anyBudget},
	{"format", `local s="x" while true do s=("%s%s"):format(s,s) end`, tooBig},
	{"concat", `local s,t=("x"):rep(1e6),{} for i=1,1e4 do t[i]=s end table.concat(t)`, tooBig},
	{"gsub", `local s=("x"):rep(1e5) s:gsub(".",s)`, tooBig},
	{"kept strings", `local s,t=("x"):rep(1e6),{} for i=1,1e9 do t[i]=s..i end`, anyBudget},
	{"comparing", `local a,b=("x"):rep(1e6),("x"):rep(1e6) while a<=b do end`, tooLong},
	{"insert", `local t={} while true do table.insert(t,1) end`, anyBudget},
	{"insert first", `local t={} while true do table.insert(t,1,1) end`, anyBudget},
	{"sparse", `local t={} for i=1,1e9 do t[i*3e7]=i end`, anyBudget},
	{"tables", `local t while true do t={t,x=1} end`, anyBudget},
	{"closures", `local f while true do local g=f f=function() return g end end`, anyBudget},
	{"coroutines", `local t={} while true do t[#t+1]=coroutine.create(print) end`, anyBudget},
	{"unpacking", `local t,all={("x"):rep(7000):byte(1,-1)},{} while true do all[#all+1]={unpack(t)} end`, anyBudget},
	{"recursion", `local function f() return 1+f() end f()`, tooDeep},
	{"caught recursion", `local function f() pcall(f) pcall(f) end f()`, anyBudget},
	{"metamethods", `local t=setmetatable({},{__index=function(t,k) return t[k] end}) return t.x`, tooDeep},
	{"arguments", `local t={("x"):rep(7000):byte(1,-1)} local function f(...) f(1,...) end f(unpack(t))`, tooDeep},
	{"nested coroutines", `local function f() coroutine.wrap(f)() end f()`, tooDeep},
	{"backtracking", `("a"):rep(40):match(("a*"):rep(20).."b")`, tooLong},
	{"balance", `("("):rep(1e5):match("%b()")`, tooLong},
	{"utf8.len", `local s=("é"):rep(5e5) while true do utf8.len(s) end`, tooLong},
	{"utf8.upper", `local s=("é"):rep(5e5) while true do utf8.upper(s) end`, tooLong},
	{"utf8 growing", `utf8.upper(("ΐ"):rep(2e5))`, tooBig},
	{"time zones", `while true do pcall(os.date,"%c",0,"No/Where") end`, tooLong},
	{"json", `local t={} for i=1,30 do t={t,t} end json.encode(t)`, "too large"},
}

func TestRunawayScriptsAreStoppedAndTheVMGoesOn(t *testing.T) {
	for _, r := range runaways {
		t.Run(r.name, func(t *testing.T) {
			s := newScript(t)
			s.bind("shrink", func(*lua.LState) int {
				if r.want == tooLong || r.want == anyBudget {
					s.budget.steps /= slowdown // or the race detector would take minutes
				}
				return 0
			})
			s.value(`local n=0 function count() shrink() n=n+1 return n end`)
			e := s.failure("count()\n;" + r.source)
			if !strings.Contains(e.Message, r.want) || e.File != "t.lua" || e.Line != 2 || !strings.Contains(e.Traceback, "t.lua:2") {
				t.Errorf("got %v, want %q on line 2\n%s", e, r.want, e.Traceback)
			}
			if got := s.value(`return count()`); got != lua.LNumber(2) {
				t.Errorf("the next call gave %v", got)
			}
		})
	}
}

func TestHonestWorkFitsTheBudget(t *testing.T) {
	for _, source := range []string{
		`local x=0 for i=1,50000 do x=x+i%7 end`,
		`local t={} for i=1,5000 do t[i]={id=i,name="npc"..i} end`,
		`local t={} for i=1,3000 do t[i]={s=math.random()} end table.sort(t,function(a,b) return a.s<b.s end)`,
		`local t={} for i=1,20000 do t[i]=i end while #t>0 do t[#t]=nil end`,
		`local function f(n) return n==0 and 0 or 1+f(n-1) end f(1900)`,
		`local s=(" "):rep(100000).."x" assert(not s:find("%s+$") and not s:find("%s*y"))`,
		`assert(#("a"..(" "):rep(4000).."b"):match("^%s*(.-)%s*$")==4002)`,
	} {
		newScript(t).value(source)
	}
}

func TestCallWithinHasALargerBudget(t *testing.T) {
	s := newScript(t)
	const source = `for i=1,1.1e6 do end`
	if e := s.failure(source); !strings.Contains(e.Message, tooLong) {
		t.Error(e)
	}
	if _, err := s.CallWithin(time.Second, s.load(source)); err != nil {
		t.Error(err)
	}
}

func TestTheBudgetIsASettingThatItsErrorNames(t *testing.T) {
	const source = `for i=1,1.1e6 do end`
	s := newScript(t)
	if e := s.failure(source); !strings.Contains(e.Message, "budget of 100ms") || !strings.Contains(e.Message, "--script-budget") {
		t.Error(e)
	}
	s.limit = 300 * time.Millisecond
	s.value(source)
	if _, err := s.NewTask(s.load(source)).Resume(); err != nil {
		t.Error(err)
	}
	s.limit = minBudget
	if e := s.failure(`for i=1,2e5 do end`); !strings.Contains(e.Message, "budget of 10ms") {
		t.Error(e)
	}
	_, err := s.CallWithin(2*minBudget, s.load(source))
	if err == nil || strings.Contains(err.Error(), "--script-budget") {
		t.Errorf("where the setting would not help: %v", err)
	}
}

func TestLibraryFunctionsCostStepsByTheSizeOfTheirWork(t *testing.T) {
	for _, source := range []string{
		`utf8.len(text)`, `utf8.sub(text,-1)`, `utf8.offset(text,9000)`, `utf8.upper(text)`, `utf8.lower(text)`, `utf8.codepoint(text,1,7000)`,
		`utf8.codes(tail)(tail,1)`, `utf8.offset(tail,0,-1)`, `os.date(format)`, `os.date("%H",0,"Asia/Tokyo")`,
	} {
		s := newScript(t)
		s.value(`text,tail,format=("é"):rep(1e4),("\128"):rep(2e4),("%c"):rep(1000)`)
		if s.value(source); s.budget.stepped < 4000 {
			t.Errorf("%s cost %d steps", source, s.budget.stepped)
		}
	}
}

func TestProcessorTimeInGoCountsEvenOnAFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, calls := newScript(t), 0
		if threadCPU() == 0 {
			t.Skip("no thread clock on this system")
		}
		s.bind("burn", func(*lua.LState) int {
			calls++
			for start := threadCPU(); threadCPU()-start < 50*time.Microsecond*slowdown; {
			}
			return 0
		})
		if e := s.failure(`for i=1,100000 do burn() end`); !strings.Contains(e.Message, tooLong) {
			t.Errorf("%v after %d calls", e, calls)
		}
	})
}

func TestPausesAreFreeButEndlessBlockingIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScript(t)
		s.bind("stall", func(*lua.LState) int { time.Sleep(time.Minute); return 0 })
		s.value(`for i=1,50 do stall() for j=1,1000 do end end`)
		e := s.failure(`n=0 while true do n=n+1 stall() for j=1,100 do end end`)
		if n := s.value(`return n`).(lua.LNumber); n > 2*maxStalls*slowdown {
			t.Errorf("%v only after %v stalls", e, n)
		}
	})
}

func TestMemoryStaysInProportion(t *testing.T) {
	for _, c := range []struct {
		name, setup, step string
		times, limit      int
	}{
		{"small tables", `all={}`, `for i=1,1000 do local t={} t.x=1 all[#all+1]=t end`, 5, 5000 * 1000},
		{"decoded tables", `all={}`, `all[#all+1]=json.decode("["..('{"x":1},'):rep(999).."{}]")`, 5, 5000 * 1000},
		{"sparse keys", `all={}`, `all[#all+1]={[3e7]=1,[60000]=2}`, 100, 300_000},
		{"deleted keys", `t,n={},0`, `for i=1,5000 do n=n+1 t["k"..n]=1 t["k"..n-1]=nil end`, 10, 200_000},
		{"a queue", `q,n={},0`, `for i=1,10000 do n=n+1 q[n]=1 q[n-5]=nil end`, 10, 200_000},
	} {
		s := newScript(t)
		s.value(c.setup)
		before := heapInUse()
		for range c.times {
			s.value(c.step)
		}
		if grown := heapInUse() - before; grown > c.limit {
			t.Errorf("%s: the heap grew by %d bytes, over %d", c.name, grown, c.limit)
		}
		s.Close()
	}
}

func TestOldEnvsAreCollected(t *testing.T) {
	s := newScript(t)
	before := heapInUse()
	for range 30 {
		s.env = s.NewEnv()
		s.value(`big=("x"):rep(1e6) function string.f() end pcall(function() error(("").f) end)`)
	}
	s.env = s.NewEnv()
	if grown := heapInUse() - before; grown > 500_000 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

// BenchmarkRunaway measures how long each mistake takes to stop.
func BenchmarkRunaway(b *testing.B) {
	for _, r := range runaways {
		b.Run(r.name, func(b *testing.B) {
			s := newScript(b)
			b.ReportAllocs()
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			start := threadCPU()
			for b.Loop() {
				_ = s.failure(r.source)
			}
			b.ReportMetric((threadCPU()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
