package luavm

import (
	"testing"
	"testing/synctest"
	"time"

	lua "github.com/yuin/gopher-lua"
)

func TestLongCallsAreTimedExactlyAndShortOnesEstimated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScript(t)
		spent := map[string]time.Duration{}
		s.spent = func(file string, took time.Duration) { spent[file] += took }
		s.bind("work", func(*lua.LState) int { time.Sleep(100 * time.Microsecond); return 0 })

		task := s.NewTask(s.load(`for i = 1, 200 do end work() wait() for i = 1, 200 do end nested(function() work() end)`))
		for range 2 {
			if _, err := task.Resume(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Hour)
		}
		if len(spent) != 1 || spent["t.lua"] != 200*time.Microsecond {
			t.Errorf("a task that worked for 200µs: %v", spent)
		}

		clear(spent)
		short := s.load(`work()`)
		for range 20_000 {
			if _, err := s.Call(short); err != nil {
				t.Fatal(err)
			}
		}
		if got := spent["t.lua"].Seconds(); got < 1.6 || got > 2.4 { // seven standard deviations
			t.Errorf("2 s of short calls count as %g s", got)
		}
	})
}

func shortCall(t testing.TB, spent func(string, time.Duration)) func() {
	s := newScript(t)
	s.spent = spent
	fn := s.load(`local x, y = 1, 2 return x < y`)
	return func() { _, _ = s.Call(fn) }
}

func TestTheMeterAllocatesNothing(t *testing.T) {
	call := shortCall(t, func(string, time.Duration) {})
	manyCalls := func() { // enough that some are in the sample
		for range 20 * sampleOneIn {
			call()
		}
	}
	if n := testing.AllocsPerRun(20, manyCalls); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkMeter(b *testing.B) {
	for name, spent := range map[string]func(string, time.Duration){"off": nil, "on": func(string, time.Duration) {}} {
		b.Run(name, func(b *testing.B) {
			for call := shortCall(b, spent); b.Loop(); {
				call()
			}
		})
	}
}
