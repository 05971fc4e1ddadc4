package luavm

import (
	"runtime"
	"testing"
)

func TestACensusIsNearWhatTheHeapHolds(t *testing.T) {
	for _, leak := range []string{
		`kept[i] = i + 0.5`,
		`kept[i] = "line " .. i`,
		`kept["key" .. i] = true`,
		`kept[i * 2] = i`,
		`kept[i] = { x = i, y = 2 }`,
		`kept[i] = { i, 2, 3 }`,
		`kept[i] = {}`,
		`kept = { kept }`,
		`kept[i] = function() return i end`,
		`kept[i] = setmetatable({}, { ("x"):rep(2000) })`,
		`if i % 50 == 0 then kept[i] = coroutine.wrap(function() local s = ("x"):rep(5000) coroutine.yield() end) kept[i]() end`,
	} {
		s := newScript(t)
		grow := s.load(`kept = {} for i = 1, 10000 do ` + leak + ` end`)
		before := heapInUse()
		if _, err := s.CallWithin(50*callTime, grow); err != nil {
			t.Fatal(err)
		}
		held := heapInUse() - before
		c := NewCensus()
		c.AddGlobals(s.env)
		for done := false; !done; {
			done = c.Work(100)
		}
		if c.Bytes < held*2/3 || c.Bytes > held*3/2 {
			t.Errorf("%s: counted %d bytes of %d", leak, c.Bytes, held)
		}
		runtime.KeepAlive(s)
	}
}
