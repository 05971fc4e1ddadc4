package luavm

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

var errRejected = errors.New("rejected")

// script is a VM with the kinds of Go function that a game would bind.
type script struct {
	*VM
	t       testing.TB
	env     *lua.LTable
	printed []string
}

func newScript(t testing.TB) *script {
	s := &script{t: t}
	s.VM = New(Config{Print: func(_, text string) { s.printed = append(s.printed, text) }})
	t.Cleanup(s.Close)
	s.env = s.NewEnv()
	s.bind("wait", s.Suspend)
	s.bind("can_wait", func(L *lua.LState) int { L.Push(lua.LBool(s.CanSuspend(L))); return 1 })
	s.bind("reject", func(L *lua.LState) int { s.Abort(L, errRejected); return 0 })
	s.bind("nested", func(L *lua.LState) int {
		v, err := s.Call(L.CheckFunction(1))
		if err != nil {
			v = lua.LString(err.Error())
		}
		L.Push(v)
		return 1
	})
	return s
}

func (s *script) bind(name string, fn lua.LGFunction) { s.env.RawSetString(name, s.L.NewFunction(fn)) }

func (s *script) load(source string) *lua.LFunction {
	s.t.Helper()
	chunk, err := Compile("t.lua", []byte(source))
	if err != nil {
		s.t.Fatalf("%v\n%.300s", err, source)
	}
	return s.Load(chunk, s.env)
}

func (s *script) value(source string) lua.LValue {
	s.t.Helper()
	v, err := s.Call(s.load(source))
	if err != nil {
		s.t.Fatalf("%v\n%.300s", err, source)
	}
	return v
}

func (s *script) failure(source string) *Error {
	s.t.Helper()
	_, err := s.Call(s.load(source))
	e, ok := errors.AsType[*Error](err)
	if !ok {
		s.t.Fatalf("got %v, want an *Error from\n%s", err, source)
	}
	return e
}

// output returns what has been printed since it was last called.
func (s *script) output() string {
	text := strings.ReplaceAll(strings.Join(s.printed, "|"), "\t", " ")
	s.printed = nil
	return text
}

func heapInUse() int {
	runtime.GC()
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}
