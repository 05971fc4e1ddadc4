package luavm

import (
	"errors"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// drive resumes a task with 1, 2, 3 and so on until it is done.
func (s *script) drive(source string) error {
	task := s.NewTask(s.load(source))
	for n := range 100 {
		if done, err := task.Resume(lua.LNumber(n)); done {
			return err
		}
		s.value(`local a,b,c=pcall(error) return a`) // other work goes on between waits
	}
	return errors.New("never done")
}

func TestTasksWaitAnywhereInLua(t *testing.T) {
	for _, c := range [][2]string{
		{`print(...) local a,b=wait() print(a,b,wait(),(wait()))`, "0|1 nil 2 3"},
		{`local function f() return wait() end print(f(),f()) return wait()`, "1 2"},
		{`print(pcall(wait)) print(pcall(pcall,wait)) return pcall(wait)`, "true 1|true true 2"},
		{`local function f() return pcall(function() return wait(),wait() end) end print(f())`, "true 1 2"},
		{`print(pcall(function() wait() error("x",0) end)) print(wait())`, "false x|2"},
		{`print(xpcall(function() wait() error(5,0) end,function(e) return e+1 end))`, "false 6"},
		{`print(xpcall(function() wait() error() end,error))`, "false error in error handling"},
		{`print(pcall(function() pcall(function() wait() error() end) wait() error("b",0) end))`, "false b"},
		{`local n,f=0 pcall(function() local x=wait() f=function() n=n+x end error() end) wait() f() print(n)`, "1"},
		{`for v in coroutine.wrap(function() coroutine.yield(wait()) coroutine.yield(wait()) end) do print(v) end`, "1|2"},
		{`print(coroutine.resume(coroutine.create(function() return pcall(coroutine.wrap(wait)) end)))`, "true true 1"},
		{`print(pcall(coroutine.wrap(function() wait() error("in",0) end)))`, "false in"},
		{`for v in function() if wait()<3 then return "go" end end do print(v) end`, "go|go"},
		{`print(setmetatable({},{__call=function() return wait() end})())`, "1"},
		{`local function f(n) if n==0 then return wait() end return (f(n-1)) end for n=5,9 do print(f(n)) end print(f(500))`, "1|2|3|4|5|6"},
		{`local t={} for i=1,5000 do t[i]=i end print(select("#",wait(),unpack(t)))`, "5001"},
		{`for i=1,3 do for j=1,4e5 do end wait() end print("fresh budgets")`, "fresh budgets"},
	} {
		s := newScript(t)
		err := s.drive(c[0])
		if got := s.output(); err != nil || got != c[1] {
			t.Errorf("%s\n got %s (%v)\nwant %s", c[0], got, err, c[1])
		}
	}
}

func TestWaitingIsRefusedWhereItCannotWork(t *testing.T) {
	for _, source := range []string{
		`nested(try)`,
		`nested(function() coroutine.wrap(try)() end)`,
		`table.sort({1,2},try)`,
		`string.gsub("a",".",try)`,
		`local _=setmetatable({},{__index=try}).x`,
		`local _=setmetatable({},{__index=try})[1]`,
		`local _=setmetatable({},{__add=function() coroutine.wrap(try)() end})+1`,
		`xpcall(error,try)`,
		`tostring(setmetatable({},{__tostring=try}))`,
	} {
		s := newScript(t)
		err := s.drive(`local function try() print(can_wait(),pcall(wait)) end ` + source + ` print(can_wait())`)
		if got := s.output(); err != nil || !strings.HasPrefix(got, "false false t.lua:1: cannot wait") || !strings.HasSuffix(got, "|true") {
			t.Errorf("%s: %s (%v)", source, got, err)
		}
	}
}

func TestFailRaisesWhereTheTaskWaits(t *testing.T) {
	s := newScript(t)
	task := s.NewTask(s.load("co=coroutine.create(function()\nprint(pcall(wait)) end) coroutine.resume(co)\nwait()"))
	if done, err := task.Resume(); done || err != nil {
		t.Fatal(done, err)
	}
	if file, line := task.Where(); file != "t.lua" || line != 2 {
		t.Errorf("waits at %s:%d", file, line)
	}
	s.value(`print(coroutine.resume(co))`)
	if done, err := task.Fail("first"); done || err != nil {
		t.Fatal(done, err)
	}
	if got := s.output(); got != "false cannot resume normal coroutine|false t.lua:2: first" {
		t.Error(got)
	}
	if done, err := task.Fail("second"); !done || err == nil || err.Error() != "t.lua:3: second" {
		t.Error(done, err)
	}
	if done, err := task.Resume(); !done || err == nil {
		t.Error("an ended task was resumed:", done, err)
	}
}

func TestGoFunctionsCanResumeOtherTasksButNotTheirOwn(t *testing.T) {
	s := newScript(t)
	other := s.NewTask(s.load(`print("a") wait() print("b") while true do end`))
	self := s.NewTask(s.load(`print(other()) print(self()) wait() other() print("unreachable")`))
	for name, task := range map[string]*Task{"other": other, "self": self} {
		s.bind(name, func(L *lua.LState) int {
			_, err := task.Resume()
			L.Push(lua.LBool(err == nil))
			return 1
		})
	}
	if done, err := self.Resume(); done || err != nil {
		t.Fatal(done, err)
	}
	_, err := self.Resume()
	if got := s.output(); got != "a|true|false|b" || err == nil || !strings.Contains(err.Error(), tooLong) {
		t.Error(got, err)
	}
}

func TestNothingInLuaCatchesAnAbort(t *testing.T) {
	for _, source := range []string{
		`pcall(reject)`,
		`xpcall(reject,print)`,
		`xpcall(error,reject)`,
		`coroutine.resume(coroutine.create(function() pcall(reject) end))`,
		`pcall(table.sort,{1,2},reject)`,
		`pcall(function() if can_wait() then wait() end reject() end)`,
	} {
		s := newScript(t)
		source += ` print("went on")`
		_, called := s.Call(s.load(source))
		if resumed := s.drive(source); !errors.Is(called, errRejected) || !errors.Is(resumed, errRejected) || s.output() != "" {
			t.Errorf("%s: %v and %v", source, called, resumed)
		}
	}
	expectOutput(t, [][2]string{{`local n=1 print(nested(function() n=2 reject() end),n)`, "rejected 2"}})
}

func TestAPanicInGoEndsTheCallWithAnError(t *testing.T) {
	s := newScript(t)
	s.bind("broken", func(L *lua.LState) int { return []int{}[L.GetTop()] })
	e := s.failure("\npcall(broken)")
	if e.Line != 2 || !strings.Contains(e.Message, "index out of range") || !strings.Contains(e.Traceback, "task_test.go") {
		t.Errorf("%v\n%s", e, e.Traceback)
	}
}

func TestSuspendedTasksAreSmallAndDroppedOnesAreGarbage(t *testing.T) {
	s := newScript(t)
	fn := s.load(`local function rest() pcall(wait) end while true do rest() end`)
	tasks, before := make([]*Task, 1000), heapInUse()
	for i := range tasks {
		tasks[i] = s.NewTask(fn)
		if done, err := tasks[i].Resume(); done {
			t.Fatal(err)
		}
	}
	each := (heapInUse() - before) / len(tasks)
	clear(tasks)
	left := (heapInUse() - before) / len(tasks)
	if t.Logf("%d bytes each, %d once dropped", each, left); each > 10<<10 || left > 100 {
		t.Fail()
	}
}

const walkHandler = `local blocked={} return function(player,x,y) if blocked[x] or player.rooted or y<0 then reject() end end`

func TestCallAllocatesNothing(t *testing.T) {
	s := newScript(t)
	fn, player := s.value(walkHandler).(*lua.LFunction), s.L.NewTable()
	if n := testing.AllocsPerRun(100, func() { _, _ = s.Call(fn, player, lua.LNumber(1), lua.LNumber(2)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkCall(b *testing.B) {
	for name, y := range map[string]lua.LValue{"accepted": lua.LNumber(2), "aborted": lua.LNumber(-2)} {
		b.Run(name, func(b *testing.B) {
			s := newScript(b)
			fn, player := s.value(walkHandler).(*lua.LFunction), s.L.NewTable()
			b.ReportAllocs()
			for b.Loop() {
				_, _ = s.Call(fn, player, lua.LNumber(1), y)
			}
		})
	}
}

func BenchmarkResume(b *testing.B) {
	s := newScript(b)
	task := s.NewTask(s.load(`while true do wait() end`))
	b.ReportAllocs()
	for b.Loop() {
		if done, err := task.Resume(); done {
			b.Fatal(err)
		}
	}
}
