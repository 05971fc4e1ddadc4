// Package shard runs a share of a gateway's sessions on one goroutine, with one timer.
//
// The goroutine works in turns, under the shard's lock. Datagrams, WebSocket messages and the
// manager's batches reach it through a mailbox. Rarer things, such as a login or a feed's
// attaching, take the lock between turns. Sessions are given the time, and read no clock.
//
// Writing the waiting ticks to all feeds is a round. A round can take many milliseconds, so each
// turn does one slice of it, and handles datagrams and verdicts first.
package shard

import (
	"container/list"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/gateway/internal/udp"
	"github.com/superserver/superserver/internal/link"
)

// Config describes a shard. All its fields are needed.
type Config struct {
	// The shard owns the sessions and the link's handles that leave Index when divided by Count.
	Index, Count uint64

	Link      link.GatewayEnd
	Timeout   time.Duration
	EventRate int
	MaxEnded  int // ended sessions kept to repeat their CLOSE
	Log       *slog.Logger
	// Ending is told, under the shard's lock, that a session no longer counts as a player.
	Ending func(character, session uint64)
}

// Shard is a share of the sessions.
type Shard struct {
	Counts counters.Set

	cfg    Config
	quotas quotas
	mail   mailbox
	wake   chan struct{}

	mu       sync.Mutex
	now      time.Time
	byID     map[uint64]*session
	byHandle table
	open     int       // sessions whose CLOSE has yet to be sent
	ended    list.List // the rest, oldest first
	timers   timers
	touched  []*session // to be serviced in this turn
	stopBy   time.Time  // zero unless the shard is stopping

	urgent  urgent
	feeds   feedWork
	round   []turnInRound // the sessions that have items in feeds
	began   time.Time     // when the round began
	strain  strain
	yielded bool // the last turn skipped its slice of the round
	served  int  // how many sessions of the round have been written to

	up       link.Up
	writer   udp.Writer
	composer feed.Composer
	message  []byte
}

// New returns a shard without sessions.
func New(cfg Config) *Shard {
	s := &Shard{cfg: cfg, quotas: newQuotas(cfg.EventRate), wake: make(chan struct{}, 1), byID: map[uint64]*session{}, byHandle: table{index: cfg.Index, count: cfg.Count}}
	s.composer.Counts = &s.Counts
	return s
}

// Wake makes the shard take a turn soon.
func (s *Shard) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Run serves the sessions, and returns once Stop has closed them all.
func (s *Shard) Run(socket udp.Socket) {
	s.writer = socket.NewWriter()
	defer s.composer.Close()
	timer := time.NewTimer(0)
	defer timer.Stop()
	var armed time.Time // zero while the timer is not running
	for {
		next, more, done := s.turn()
		switch {
		case done:
			return
		case more:
			if !s.yielded {
				socket.Poll()
			}
			runtime.Gosched()
			continue
		case !next.IsZero() && (armed.IsZero() || next.Before(armed)):
			// Deadlines mostly move later. One early wake-up is cheaper than following each.
			armed = next
			timer.Reset(time.Until(next))
		}
		select {
		case <-s.wake:
		case <-timer.C:
			armed = time.Time{}
		}
	}
}

// turn does what is urgent, and a slice of the rest. It returns the next
// deadline, whether work remains, and whether the shard has stopped.
func (s *Shard) turn() (next time.Time, more, done bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = time.Now()

	// The mailbox's two halves are taken under one lock, so that a session's end never overtakes its last verdict.
	newRound := len(s.round) == 0
	s.mail.mu.Lock()
	s.urgent, s.mail.urgent = s.mail.urgent, s.urgent
	if newRound {
		s.feeds, s.mail.feeds = s.mail.feeds, s.feeds
	}
	s.mail.mu.Unlock()

	s.takeUrgent()
	asked := len(s.up.Inputs) > 0
	s.serviceTouched()
	if newRound {
		s.beginRound()
	}
	// After events have gone up, one turn is cut short, so that their verdicts need not wait for a slice.
	if s.yielded = asked && !s.yielded && len(s.round) > 0; s.yielded {
		return time.Time{}, true, false
	}
	more = s.serveSlice() || !newRound // views may have come during the round
	for range sliceSessions {
		first, due := s.timers.first()
		if first == nil || due.After(s.now) {
			break
		}
		first.service()
	}
	s.serviceTouched()

	first, next := s.timers.first()
	more = more || first != nil && !next.After(s.now)
	if done = !s.stopBy.IsZero() && s.open == 0; done {
		for s.ended.Len() > 0 {
			s.ended.Front().Value.(*session).forget()
		}
	}
	return next, more, done
}

func (s *Shard) takeUrgent() {
	u := &s.urgent
	for batch := range slices.Chunk(u.datagrams, sliceSessions) {
		s.prefetchSenders(batch)
		for i := range batch {
			if d := &batch[i]; d.from != nil && d.from.udp != nil {
				d.from.receive(d.path, u.data[d.bytes.Start:d.bytes.End])
			} else {
				s.Counts.Add(counters.DatagramSession, 1)
			}
		}
	}
	for i := range u.messages {
		m := &u.messages[i]
		if session := s.byID[m.from.Session]; session != nil {
			session.receiveMessage(m.from, feed.Message{Parts: u.data[m.parts.Start:m.parts.End], Text: m.text, TooLarge: m.tooLarge})
		}
	}
	for _, reply := range u.replies {
		if session := s.byHandle.session(reply.Session); session != nil {
			session.reply(reply.Channel, u.data[reply.Message.Start:reply.Message.End], reply.Verdict)
		} else {
			s.Counts.Add(counters.ReplyUnsent, 1)
		}
	}
	for handle := range u.overflow {
		if session := s.byHandle.session(handle); session != nil {
			session.overload("the server fell behind")
		}
	}
	u.reset(s.now)
}

// serviceTouched services the sessions that were touched, and sends what has gathered.
func (s *Shard) serviceTouched() {
	s.sendUp()
	for i := 0; i < len(s.touched); i++ { // service may add to the list
		session := s.touched[i]
		if session.touched = false; session.stage != forgotten {
			session.service()
		}
	}
	clear(s.touched)
	s.touched = s.touched[:0]
	s.sendUp()
	if failed := s.writer.Flush(); failed > 0 {
		s.Counts.Add(counters.DatagramWrite, failed)
	}
}

// sendUp runs under the shard's lock, which keeps each session's inputs in
// order. The link's receive function takes only the mailbox's.
func (s *Shard) sendUp() {
	if len(s.up.Inputs) > 0 {
		s.cfg.Link.Send(&s.up)
		clear(s.up.Inputs)
		if s.up.Inputs = s.up.Inputs[:0]; cap(s.up.Inputs) > maxQueuedDatagrams {
			s.up.Inputs = nil
		}
	}
}
