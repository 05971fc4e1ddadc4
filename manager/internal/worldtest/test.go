package worldtest

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/zone"
)

// test is one test's Lua state, and its stage.
type test struct {
	stage
	vm      *luavm.VM
	cases   []testCase
	loaded  bool
	types   map[string]*lua.LTable
	handles map[*zone.Entity]*handle // of NPCs

	pending  func() (lua.LValue, error) // the action that the test waits for
	mismatch []string                   // a failed assertion's title, then its lines
}

type testCase struct {
	name, where string
	body        *lua.LFunction
}

func newTest(s *suite) *test {
	t := &test{stage: stage{suite: s}, types: map[string]*lua.LTable{}, handles: map[*zone.Entity]*handle{}}
	t.vm = luavm.New(luavm.Config{Seed: seed, Print: t.print, Now: t.now, Budget: s.ScriptBudget})
	return t
}

func (t *test) close() {
	t.vm.Close()
	t.stage.close()
}

// load runs a file's top, which declares its tests.
func (t *test) load(file world.Script) error {
	env := t.vm.NewEnv()
	env.RawSetString("require", script.Require(t.vm, env, t.world, file))
	for name, fn := range globals() {
		env.RawSetString(name, t.vm.L.NewFunction(func(L *lua.LState) int { return call{t, L, name, 0}.give(fn) }))
	}
	_, err := t.vm.CallWithin(script.LoadBudget, t.vm.Load(file.Chunk, env))
	t.loaded = true
	return err
}

func globals() map[string]function {
	return map[string]function{
		"test": func(c call) lua.LValue {
			if c.loaded {
				c.fail("a test cannot be declared inside another")
			}
			c.cases = append(c.cases, testCase{c.text(1, "the name"), c.here(), as[*lua.LFunction](c, c.arg(2), "the test", "a function")})
			return nil
		},
		"log": func(c call) lua.LValue {
			text := ""
			for n := 1; n <= c.L.GetTop() && len(text) < maxShown; n++ {
				if s, ok := c.arg(n).(lua.LString); ok {
					text += " " + string(s[:min(len(s), maxShown)])
				} else {
					text += " " + show(c.arg(n))
				}
			}
			c.print(c.here(), "[test]"+text)
			return nil
		},
		"now": func(c call) lua.LValue { return lua.LNumber(float64(c.now().UnixMicro()) / 1e6) },
	}
}

// run runs one test as a task that waits for each action. So the zones' work
// is done outside the test's Lua, and costs its budget nothing.
func (t *test) run(ctx context.Context, file world.Script, index int) error {
	if err := t.load(file); err != nil {
		return err
	}
	if err := t.open(ctx); err != nil {
		return err
	}
	task := t.vm.NewTask(t.cases[index].body)
	done, err := task.Resume(t.object(t, "t"))
	for actions := 1; !done; actions++ {
		var result lua.LValue
		if actions > maxActions {
			err = fmt.Errorf("the test took more than %d actions; look for a loop that never ends", maxActions)
		} else if err = context.Cause(ctx); err == nil {
			result, err = t.pending()
		}
		if t.standInFailure != nil {
			done, err = true, t.standInFailure
		} else if err == nil {
			done, err = task.Resume(result)
		} else if actions > maxActions || ctx.Err() != nil { // no pcall may catch these
			file, line := task.Where()
			return &luavm.Error{File: file, Line: line, Message: err.Error()}
		} else {
			done, err = task.Fail(err.Error())
		}
	}
	if at, ok := errors.AsType[*luavm.Error](err); ok && t.mismatch != nil {
		at.Message = t.mismatch[0]
		return &mismatch{at, t.mismatch[1:]}
	}
	return err
}

// act suspends the test's Lua, and hands work to test.run, which resumes it with
// the work's result. act itself never returns.
func (c call) act(work func() (lua.LValue, error)) lua.LValue {
	c.pending = func() (lua.LValue, error) {
		result, err := work()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		return result, nil
	}
	c.vm.Suspend(c.L)
	return nil
}

// do is act for work with no result.
func (c call) do(work func() error) lua.LValue {
	return c.act(func() (lua.LValue, error) { return lua.LNil, work() })
}
