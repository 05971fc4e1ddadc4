package worldtest

import (
	"cmp"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// objectName is a test's reference to a shared object.
type objectName string

func sharedObject(c call) lua.LValue {
	name := c.text(1, "the name")
	c.check(zone.CheckObjectName(name))
	return c.object(objectName(name), "shared")
}

func sharedMembers() members {
	self := func(c call) string {
		name, _ := unwrap[objectName](c.L.Get(1))
		return string(name)
	}
	return members{
		fields: map[string]function{"name": func(c call) lua.LValue { return lua.LString(self(c)) }},
		methods: map[string]function{
			// Between a test's actions every write is committed, so the store is up to date.
			"get": func(c call) lua.LValue {
				name, key, fallback := self(c), c.key(c.arg(1)), c.arg(2)
				return c.act(func() (lua.LValue, error) {
					values, err := c.lease.ReadObject(c.ctx, name)
					return c.decode(values[key], fallback), err
				})
			},
			"set": func(c call) lua.LValue {
				w := &objectWrite{zone: c.startZone(), name: self(c), key: c.key(c.arg(1)), value: c.encode(c.arg(2), store.MaxValue)}
				return c.do(func() error { return c.write(w) })
			},
		},
	}
}

// objectWrite is a task that sets one value as a script would, so the object comes from whichever zone has it.
type objectWrite struct {
	zone             *zone.Zone
	name, key, value string
	err              error
}

func (s *stage) write(w *objectWrite) error {
	var task *zone.Task
	err := s.atomically(w.zone, func() (err error) {
		task, err = w.zone.Start(zone.TaskConfig{What: "test", Body: func() zone.Body { return w }})
		return err
	})
	if err != nil {
		return err
	}
	if err = s.tickUntil(zone.MaxEventWait, func() bool { return !task.Active() }); err == nil && task.Active() {
		err = errors.New("the object was not free in time")
	}
	return cmp.Or(err, w.err)
}

// Resume implements zone.Body, as does Reply. A failure is the test's, and not a script's mistake.
func (w *objectWrite) Resume(wake any) (done bool, _ error) {
	held, ok := wake.([]zone.Held)
	if !ok {
		if held, w.err = w.zone.Hold([]string{w.name}); held == nil {
			return w.err != nil, nil
		}
	}
	var values *zone.Values
	if values, w.err = held[0].Values(); w.err == nil {
		w.err = values.Set(w.key, w.value)
	}
	return true, nil
}

func (w *objectWrite) Reply() string { return "" }
