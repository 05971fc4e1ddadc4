package shard

import (
	"errors"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// DropCounter returns the counter for one of cryptoudp's refusals of a datagram.
func DropCounter(err error) counters.Counter {
	switch {
	case errors.Is(err, cryptoudp.ErrLength):
		return counters.DatagramLength
	case errors.Is(err, cryptoudp.ErrVersion):
		return counters.DatagramVersion
	case errors.Is(err, cryptoudp.ErrCRC):
		return counters.DatagramCRC
	case errors.Is(err, cryptoudp.ErrReplay):
		return counters.DatagramReplay
	case errors.Is(err, cryptoudp.ErrTag):
		return counters.DatagramTag
	case errors.Is(err, cryptoudp.ErrMalformed):
		return counters.DatagramMalformed
	case errors.Is(err, cryptoudp.ErrWindow):
		return counters.DatagramWindow
	}
	return counters.DatagramSession
}

// receive takes a datagram. Only a genuine one counts against the session's
// rate, or anyone who saw its id could starve it.
func (s *session) receive(from cryptoudp.Path, datagram []byte) {
	now, age, counts := s.shard.now, s.age(), &s.shard.Counts
	if !s.packets.has(s.shard.quotas.packets, age, 1) {
		counts.Add(counters.DatagramRate, 1)
		return
	}
	if err := s.udp.Receive(now, from, datagram, s.deliver); err != nil {
		counter := DropCounter(err)
		if counts.Add(counter, 1); counter != counters.DatagramMalformed && counter != counters.DatagramWindow {
			return
		}
	}
	s.packets.take(s.shard.quotas.packets, age, 1)
	s.noteHeard()
	s.touch()
}

// noteHeard remembers how long a network outage lasted, for the events that were held up by it.
// If two outages come close together, the longer one counts.
func (s *session) noteHeard() {
	now := s.shard.now
	if now.After(s.silenceEnd) {
		s.silence = 0
	}
	if gap := now.Sub(s.heard); gap > outage {
		s.silence, s.silenceEnd = max(s.silence, gap), now.Add(outageTrail)
	}
	s.heard = now
}

// deliver passes an event up the link, or rejects it.
func (s *session) deliver(channel uint8, message []byte) {
	sh := s.shard
	var event events.Event
	if wire.ParseEvent(message, &event) != nil {
		sh.Counts.Add(counters.EventMalformed, 1)
		s.end(cryptoudp.ReasonProtocolError, "an event could not be decoded")
		return
	}
	if event.Kind == events.KindLogoff {
		s.end(cryptoudp.ReasonLogoff, "")
		return
	}
	if s.web != nil {
		s.web.walking = event.Kind == events.KindWalk && !event.Stop
	}
	channel = min(channel, events.ChannelUnordered) // a verdict needs a reliable one
	if counter, reason, detail := s.screen(&event, len(message)); reason != "" {
		sh.Counts.Add(counter, 1)
		if event.Ref != 0 {
			verdict := wire.Verdict{Ref: event.Ref, Reason: reason, Detail: detail}
			sh.message = verdict.Append(sh.message[:0])
			s.queue(channel, sh.message, true)
		}
		return
	}
	if event.Ref != 0 {
		s.openEvents++
		sh.Counts.Add(counters.OpenEvents, 1)
	}
	s.noteHeard()
	sh.Counts.Add(counters.Events, 1)
	sh.up.Inputs = append(sh.up.Inputs, link.Input{Kind: link.Event, Session: s.handle, Event: event, Channel: channel, Silence: s.silence})
}

// screen says why an event may not go to the manager. The reason is empty if it may.
func (s *session) screen(event *events.Event, size int) (counter counters.Counter, reason, detail string) {
	age, quotas := s.age(), &s.shard.quotas
	count, limit := &s.events, quotas.events
	if event.Kind == events.KindWalk {
		count, limit = &s.steps, quotas.steps
	}
	switch {
	case s.stage != playing:
		return counters.EventStale, events.ReasonStale, "the session is ending"
	case !s.joined && s.web != nil:
		return counters.EventStale, events.ReasonStale, "the player is not in the world until ENTER"
	case !s.joined:
		return counters.EventStale, events.ReasonStale, "the player is not in the world until the feed attaches"
	case !count.take(limit, age, 1):
		return counters.EventRate, events.ReasonRateLimited, ""
	case !s.bytes.take(quotas.bytes, age, size):
		return counters.EventRate, events.ReasonRateLimited, "too many bytes"
	}
	if err := event.Check(); err != nil {
		return counters.EventBadArgs, events.ReasonBadArgs, err.Error()
	}
	if event.Ref != 0 && s.openEvents >= maxOpenEvents {
		return counters.EventBusy, events.ReasonBusy, "too many events await their verdicts"
	}
	return 0, "", ""
}
