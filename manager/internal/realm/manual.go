package realm

import (
	"context"
	"fmt"
	"time"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/zone"
)

// maxIdleRounds ends a RunUntilIdle whose scripts keep each other busy for ever,
// such as a subscriber that publishes. The work goes on at the next one.
const maxIdleRounds = 1000

// Manual is a Realm with no goroutines and a fake clock: the real zones and
// directory, run by their caller. Its store's calls must not block.
type Manual struct {
	*Realm
	now     time.Time
	pending []func()
	reopens bool // a zone that loses its state is loaded again, as on a server
}

// NewManual is New for a Manual, whose clock starts at the given time.
func NewManual(ctx context.Context, cfg Config, start time.Time) (*Manual, error) {
	m := &Manual{Realm: newRealm(cfg), now: start}
	m.clock = func() time.Time { return m.now }
	m.async = func(fn func()) { m.pending = append(m.pending, fn) }
	m.launch = func(*runner) {}
	m.pause = func(time.Duration) error { return nil }
	m.runZones = m.RunUntilIdle
	if err := m.open(ctx); err != nil {
		return nil, err
	}
	m.RunUntilIdle()
	return m, nil
}

// Now is the fake clock's time.
func (m *Manual) Now() time.Time { return m.now }

// RunUntilIdle does all that can be done without time passing: events, commits,
// loads and queries. It panics if a zone has lost its state.
func (m *Manual) RunUntilIdle() {
	for rounds := 0; rounds < maxIdleRounds && m.round(); {
		rounds++
	}
}

// round gives a turn to each zone and then to the store. It reports whether any had work.
func (m *Manual) round() (busy bool) {
	for _, run := range m.runners() {
		busy = m.turn(run) || busy
	}
	return m.runPending() || busy
}

func (m *Manual) runPending() (busy bool) {
	due := m.pending
	m.pending = nil
	for _, fn := range due {
		fn()
	}
	return len(due) > 0
}

// turn lets a zone do what waits for it, and reports whether anything did.
func (m *Manual) turn(run *runner) (busy bool) {
	if !run.started.Load() {
		return false
	}
	if busy = run.work(); run.lost != nil && m.reopens {
		run.lost = run.reopen()
	}
	if run.lost != nil {
		panic(run.lost)
	}
	if run.finished() {
		run.retire()
	}
	return busy
}

// Advance moves the clock on, and runs each tick on the way.
func (m *Manual) Advance(d time.Duration) {
	for end := m.now.Add(d); m.now.Before(end); {
		m.RunUntilIdle()
		if m.now = m.runner(m.startZone).nextTick; m.now.After(end) {
			m.now = end
		}
	}
	m.RunUntilIdle()
}

// SetTime moves the clock on, without the ticks on the way.
func (m *Manual) SetTime(now time.Time) {
	m.RunUntilIdle()
	m.now = now
	m.RunUntilIdle()
}

// Zone returns a zone, or nil, for the caller to read, or to change within Atomically.
func (m *Manual) Zone(id string) *zone.Zone {
	run := m.runner(id)
	if run == nil || !run.started.Load() {
		return nil
	}
	run.zone.SetTime(m.now)
	return run.zone
}

// Scripts returns a zone's scripts, whose changes belong within its Atomically.
func (m *Manual) Scripts(id string) *script.Scripts { return m.runner(id).scripts }

// Zones returns the zones that are running, by id, for use as Zone allows.
func (m *Manual) Zones() (zones []*zone.Zone) {
	for _, run := range m.runners() {
		if z := m.Zone(run.id); z != nil {
			zones = append(zones, z)
		}
	}
	return zones
}

// OpenInstance starts an instance that nobody is travelling to, for a trial of its scripts.
func (m *Manual) OpenInstance(l *layout.Layout, key string) {
	m.lock()
	serial := m.nextSerial()
	in := &instance{Instance: store.Instance{Zone: fmt.Sprintf("%s#%d", l.Name, serial), Serial: serial, Map: l.Name, Key: key}, layout: l}
	m.addInstance(in)
	m.openInstance(in)
	m.unlock()
	m.RunUntilIdle()
}
