package feed

import (
	"math"
	"time"

	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// syncState is how a connection stands with the views, which build on each other.
type syncState uint8

const (
	behind   syncState = iota // a view was lost; a snapshot has yet to be asked for
	awaiting                  // one was asked for
	live
)

// Stream is one session's feed, across the connections that carry it. Calls
// that add to it must be followed by Flush before another Stream uses the Composer.
type Stream struct {
	Notices Backlog

	composer *Composer
	conn     *Conn // nil while there is none
	state    syncState
	onFeed   bool   // conn is a feed, and not a WebSocket; asking conn would cost a cache miss
	slow     bool   // it lost a view by not reading, and has not drained since
	ending   bool   // no snapshot will come, so notices wait for none
	sent     uint32 // the last notice that this connection was sent, or was told that it has missed

	tick      wire.Tick
	hasTick   bool
	now       time.Time
	lastWorld time.Time
	gauge     gauge
}

// NewStream returns a stream without a connection.
func NewStream(composer *Composer) Stream { return Stream{composer: composer} }

// Conn returns the connection, or nil.
func (s *Stream) Conn() *Conn { return s.conn }

// Attach replaces the connection. The client has the notices up to lastNotice.
func (s *Stream) Attach(now time.Time, c *Conn, lastNotice uint32) {
	s.Drop()
	s.composer.Counts.Add(counters.Feeds, 1)
	s.conn, s.onFeed, s.state, s.slow, s.hasTick = c, c.web == nil, behind, false, false
	s.gauge = gauge{read: reading{at: now}, carries: s.gauge.carries, told: s.gauge.told} // the link is likely the same
	s.sent, s.lastWorld = min(lastNotice, s.Notices.Last), now
}

// Drop closes the connection at once.
func (s *Stream) Drop() { s.detach((*Conn).Close) }

// Finish closes the connection after what has been flushed.
func (s *Stream) Finish() { s.detach((*Conn).finish) }

func (s *Stream) detach(end func(*Conn)) {
	if s.conn != nil {
		end(s.conn)
		s.conn, s.onFeed = nil, false
		s.composer.Counts.Add(counters.Feeds, -1)
	}
}

// End releases the notices that were waiting for a snapshot or for room.
func (s *Stream) End() { s.ending = true }

// Lose says that a view was discarded on its way here.
func (s *Stream) Lose() { s.state = behind }

// NeedsSnapshot reports whether to ask for a snapshot. A slow connection needs
// none until it has drained, which the host is told of.
func (s *Stream) NeedsSnapshot() bool {
	if s.conn == nil || s.state != behind || s.gauge.stale || s.slow && !s.conn.drained() {
		return false
	}
	s.slow = false
	return true
}

// AskedForSnapshot says that one is on its way.
func (s *Stream) AskedForSnapshot() { s.state = awaiting }

// View adds what the session sees of a tick, or discards it.
func (s *Stream) View(now time.Time, data []byte, ranges []link.Range, snapshot bool) {
	s.now = now
	counts := s.composer.Counts
	switch {
	case s.conn == nil:
		counts.Add(counters.ViewNoFeed, 1)
	case s.slow && !snapshot || s.conn.room() < 0:
		s.state, s.slow = behind, true
		counts.Add(counters.ViewSlowFeed, 1)
	case s.gauge.stale && !snapshot:
		s.state = behind
		counts.Add(counters.ViewSlowFeed, 1)
	case snapshot:
		s.state, s.slow = live, false
		counts.Add(counters.Snapshots, 1)
		fallthrough
	case s.state == live:
		s.addView(data, ranges)
		s.addNotices()
	default:
		counts.Add(counters.ViewUnsynced, 1)
	}
}

// Notice numbers a notice and adds it. It reports false once the numbers are used up.
func (s *Stream) Notice(now time.Time, name, data string) bool {
	s.now = now
	counts := s.composer.Counts
	switch {
	case s.Notices.Last == math.MaxUint32:
		counts.Add(counters.NoticeUnsent, 1)
		return false
	case len(name)+len(data) > maxRecord-16:
		counts.Add(counters.RecordOversized, 1)
	default:
		counts.Add(counters.Notices, 1)
		s.Notices.add(name, data)
		s.addNotices()
	}
	return true
}

func (s *Stream) owesNotices() bool {
	return s.conn != nil && s.sent != s.Notices.Last && (s.state == live || s.ending)
}

// addNotices fills at most half of the room, so that a burst of notices does
// not cost the feed its views. The rest follow when it has drained.
func (s *Stream) addNotices() {
	for s.owesNotices() && (s.ending || s.conn.room() > s.conn.limit()/2 || s.conn.drained()) {
		if gone := s.Notices.gone(); s.sent < gone {
			s.composer.Counts.Add(counters.NoticeGap, int(gone-s.sent))
			s.addRecords((&wire.NoticeGap{Through: gone}).Append(nil))
			s.sent = gone
			continue
		}
		next := s.Notices.after(s.sent)
		s.addRecords(next.record)
		next.written = s.now
		s.sent++
	}
}

// Tunnel adds a datagram. A slow connection loses it, as a network would.
func (s *Stream) Tunnel(datagram []byte) {
	if s.conn == nil || s.conn.room() < -tunnelReserve {
		s.composer.Counts.Add(counters.TunnelSlowFeed, 1)
		return
	}
	s.endFrame()
	s.seal(wire.FrameDatagram, datagram)
}

// Flush writes all that was added, with any notices and heartbeat that are due.
func (s *Stream) Flush(now time.Time) {
	s.now = now
	owed := s.Notices.Last
	if s.conn != nil {
		if s.gauge.due(now) {
			s.gauge.note(now, s.conn.unacknowledged(), s.conn.roundTrip)
		}
		s.addNotices()
		s.endFrame()
		if now.Sub(s.lastWorld) >= heartbeat && s.onFeed {
			if s.lastWorld = now; s.conn.backlog.Load() == 0 {
				s.seal(wire.FrameWorld, nil)
			}
		}
		if s.write(s.state == live && s.sent == s.Notices.Last); !s.slow {
			owed = s.sent
		}
	}
	s.Notices.trim(now, owed)
}

// Carries returns the bytes a second that the client's link takes, or 0 if it keeps up, when that has changed.
func (s *Stream) Carries() (bytes uint32, changed bool) { return s.gauge.news() }

// HeartbeatAt returns when Flush is next needed, if there is a feed. A WebSocket has ACKs instead.
func (s *Stream) HeartbeatAt() (time.Time, bool) {
	late := time.Duration(s.lastWorld.Nanosecond()) % heartbeatGrid
	return s.lastWorld.Add(heartbeat + (heartbeatGrid-late)%heartbeatGrid), s.onFeed
}
