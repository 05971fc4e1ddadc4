package worldtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/zone"
)

const (
	seed = 1
	// startTime is 2026-01-01 00:00 UTC.
	startTime = 1_767_225_600
	// setUpZone is the zone name under which t:join commits a player's first values. No map can have that name.
	setUpZone = "/test"
)

// stage is one test's running world. It also acts as the gateway of the test's players.
type stage struct {
	*suite
	ctx   context.Context
	store *store.Store
	lease *setUpLease
	realm *realm.Manual
	port  *realm.Port

	played   time.Duration // the game time whose ticks were run
	clients  []*client     // by session, from 1
	received int
	mistakes []mistake
	lines    []string // the newest of the log
	logged   int

	services       map[string]standIn
	standInFailure error // the first, which ends the test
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
	return s.start(time.Unix(startTime, 0))
}

// start runs the world from what is stored.
func (s *stage) start(now time.Time) error {
	started, err := realm.NewManual(s.ctx, realm.Config{
		World: s.world, Store: s.lease, Seed: seed, ScriptBudget: s.ScriptBudget, Warn: s.warn, Call: s.callService,
		Failed: func(zone, what string, err error) { s.mistakes = append(s.mistakes, mistake{zone, what, err}) },
		Print:  func(zone, where, text string) { s.print(where, "["+zone+"] "+text) },
	}, now)
	if err == nil {
		s.realm, s.port = started, started.Connect(s)
	}
	return err
}

// restart drops the zones and the sessions, with no hook run and nothing more saved, and starts again.
func (s *stage) restart() error {
	s.realm.Close()
	for _, c := range s.clients {
		if c.closed == nil {
			c.end(link.Closed{Reason: cryptoudp.ReasonRestart})
		}
	}
	return s.thenTick(s.start(s.realm.Now()))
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
	if s.played+d > maxGameTime {
		return fmt.Errorf("a test may last %d days of game time", maxGameTime/(24*time.Hour))
	}
	for s.played += d; ; d -= zone.TickInterval {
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

// tick runs one tick, which finishes the work under way and sends the players its results.
func (s *stage) tick() error { return s.advance(zone.TickInterval) }

// tickUntil runs a tick, and then more until something is done or its time limit has passed.
func (s *stage) tickUntil(limit time.Duration, done func() bool) error {
	for end := s.realm.Now().Add(limit + time.Second); ; {
		if err := s.tick(); err != nil || done() || s.realm.Now().After(end) {
			return err
		}
	}
}

// atomically changes a zone. A failure is the test's, and not a script's mistake.
func (s *stage) atomically(z *zone.Zone, change func() error) (err error) {
	if !s.running(z) {
		return fmt.Errorf("the zone %v has ended or restarted since; find the entity again", siteOf(z))
	}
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
