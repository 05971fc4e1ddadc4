package worldtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/zone"
)

const (
	seed = 1
	// startTime is 2026-01-01 00:00 UTC.
	startTime = 1_767_225_600
	// setUpZone commits what a test stores before a login. No file can have its name.
	setUpZone = "/test"
)

// stage is one test's world, and its gateway.
type stage struct {
	*suite
	ctx   context.Context
	store *store.Store
	lease *setUpLease
	realm *realm.Manual
	port  *realm.Port

	clients  []*client // by session, from 1
	received int
	mistakes []mistake
	lines    []string // the newest of the log
	logged   int
}

// mistake is a script's error that the test has not taken.
type mistake struct {
	zone, what string
	err        error
}

func (s *stage) open(ctx context.Context) (err error) {
	s.ctx = ctx
	if s.Database == "" {
		s.store, err = store.OpenMemory(ctx)
	} else if s.store, err = store.OpenScratch(ctx, s.Database); err != nil && ctx.Err() == nil {
		s.abort(err)
	}
	if err != nil {
		return err
	}
	lease, err := s.store.Acquire(ctx)
	if err != nil {
		return err
	}
	s.lease = &setUpLease{Lease: lease}
	s.realm, err = realm.NewManual(ctx, realm.Config{
		World: s.world, Store: s.lease, Seed: seed, ScriptBudget: s.ScriptBudget, Warn: s.warn,
		Failed: func(zone, what string, err error) { s.mistakes = append(s.mistakes, mistake{zone, what, err}) },
		Print:  func(zone, where, text string) { s.print(where, "["+zone+"] "+text) },
	}, time.Unix(startTime, 0))
	if err == nil {
		s.port = s.realm.Connect(s)
	}
	return err
}

func (s *stage) close() {
	if s.realm != nil {
		s.realm.Close()
	}
	if s.lease != nil {
		s.lease.Release()
	}
	if s.store != nil {
		if err := s.store.Close(); err != nil {
			s.abort(err)
		}
	}
}

func (s *stage) print(where, text string) {
	if s.logged++; len(s.lines) == maxLogLines {
		s.lines = slices.Delete(s.lines, 0, 1)
	}
	s.lines = append(s.lines, where+": "+text)
}

func (s *stage) now() time.Time {
	if s.realm == nil {
		return time.Unix(startTime, 0)
	}
	return s.realm.Now()
}

func (s *stage) input(in link.Input) { s.port.Receive(&link.Up{Inputs: []link.Input{in}}) }

// advance lets time pass, unless the test has met a limit.
func (s *stage) advance(d time.Duration) error {
	if s.realm.Now().Sub(time.Unix(startTime, 0))+d > maxGameTime {
		return fmt.Errorf("a test may last %d days of game time", maxGameTime/(24*time.Hour))
	}
	for ; ; d -= zone.TickInterval {
		s.realm.Advance(min(d, zone.TickInterval))
		switch {
		case s.ctx.Err() != nil:
			return context.Cause(s.ctx)
		case len(s.mistakes) >= maxErrors:
			return fmt.Errorf("stopped after %d script errors", maxErrors)
		case s.received > maxReceived:
			return fmt.Errorf("the players were sent more than %d lines and notices", maxReceived)
		case d <= zone.TickInterval:
			return nil
		}
	}
}

// tick finishes what is under way, and has it sent.
func (s *stage) tick() error { return s.advance(zone.TickInterval) }

// atomically changes a zone. A failure is the test's, and not a script's mistake.
func (s *stage) atomically(z *zone.Zone, change func() error) (err error) {
	z.SetTime(s.realm.Now())
	z.Atomically("test", func() error {
		if err = change(); err != nil {
			return &zone.Rejection{Reason: "test"}
		}
		return nil
	})
	s.realm.RunUntilIdle()
	return err
}

// zones lists the zones, the one where players start first.
func (s *stage) zones() []*zone.Zone {
	start := s.world.Atlas.Start()
	all := []*zone.Zone{s.realm.Zone(start.Name)}
	for _, l := range s.world.Atlas {
		if l != start {
			all = append(all, s.realm.Zone(l.Name))
		}
	}
	return all
}

// setUpLease stores a test's values just before a character is loaded, which
// is after any earlier session of theirs has been saved.
type setUpLease struct {
	*store.Lease
	next *store.CharacterChange
	err  error
}

func (l *setUpLease) LoadCharacter(ctx context.Context, id uint64) (store.Character, error) {
	if change := l.next; change != nil && change.ID == id {
		l.next, l.err = nil, l.setUp(ctx, *change)
	}
	return l.Lease.LoadCharacter(ctx, id)
}

func (l *setUpLease) setUp(ctx context.Context, change store.CharacterChange) error {
	z, err := l.LoadZone(ctx, setUpZone)
	if err != nil {
		return err
	}
	c, err := l.Lease.LoadCharacter(ctx, change.ID)
	if err != nil {
		return err
	}
	change.Epoch = c.Epoch
	return l.Commit(ctx, &store.Commit{Zone: z.Name, Epoch: z.Epoch, Number: z.Commit + 1, Characters: []store.CharacterChange{change}})
}
