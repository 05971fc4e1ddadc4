package shard

import (
	"errors"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway/internal/tally"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/wire"
)

// DropCounter returns the counter for one of cryptoudp's refusals of a datagram.
func DropCounter(err error) tally.Counter {
	switch {
	case errors.Is(err, cryptoudp.ErrLength):
		return tally.DatagramLength
	case errors.Is(err, cryptoudp.ErrVersion):
		return tally.DatagramVersion
	case errors.Is(err, cryptoudp.ErrCRC):
		return tally.DatagramCRC
	case errors.Is(err, cryptoudp.ErrReplay):
		return tally.DatagramReplay
	case errors.Is(err, cryptoudp.ErrTag):
		return tally.DatagramTag
	case errors.Is(err, cryptoudp.ErrMalformed):
		return tally.DatagramMalformed
	case errors.Is(err, cryptoudp.ErrWindow):
		return tally.DatagramWindow
	}
	return tally.DatagramSession
}

// receive takes a datagram. Only a genuine one counts against the session's
// rate, or anyone who saw its id could starve it.
func (s *session) receive(from cryptoudp.Path, datagram []byte) {
	now, age, sheet := s.shard.now, s.age(), &s.shard.Sheet
	if !s.packets.has(s.shard.quotas.packets, age, 1) {
		sheet.Add(tally.DatagramRate, 1)
		return
	}
	if err := s.peer.Receive(now, from, datagram, s.deliver); err != nil {
		counter := DropCounter(err)
		if sheet.Add(counter, 1); counter != tally.DatagramMalformed && counter != tally.DatagramWindow {
			return
		}
	}
	s.packets.take(s.shard.quotas.packets, age, 1)
	s.noteHeard()
	s.touch()
}

// noteHeard remembers an outage that has just ended. Of two close together, the longer counts.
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
		sh.Sheet.Add(tally.EventMalformed, 1)
		s.end(cryptoudp.ReasonProtocolError, "an event could not be decoded")
		return
	}
	if event.Kind == events.KindLogoff {
		s.end(cryptoudp.ReasonLogoff, "")
		return
	}
	channel = min(channel, events.ChannelUnordered) // a verdict needs a reliable one
	if counter, reason, detail := s.screen(&event, len(message)); reason != "" {
		sh.Sheet.Add(counter, 1)
		if event.Ref != 0 {
			verdict := wire.Verdict{Ref: event.Ref, Reason: reason, Detail: detail}
			sh.message = verdict.Append(sh.message[:0])
			s.queue(channel, sh.message, true)
		}
		return
	}
	if event.Ref != 0 {
		s.openEvents++
		sh.Sheet.Add(tally.OpenEvents, 1)
	}
	s.noteHeard()
	sh.Sheet.Add(tally.Events, 1)
	sh.up.Inputs = append(sh.up.Inputs, link.Input{Kind: link.Event, Session: s.handle, Event: event, Channel: channel, Silence: s.silence})
}

// screen says why an event may not go to the manager. The reason is empty if it may.
func (s *session) screen(event *events.Event, size int) (counter tally.Counter, reason, detail string) {
	age, quotas := s.age(), &s.shard.quotas
	count, limit := &s.events, quotas.events
	if event.Kind == events.KindWalk {
		count, limit = &s.steps, quotas.steps
	}
	switch {
	case s.stage != playing:
		return tally.EventStale, events.ReasonStale, "the session is ending"
	case !s.joined:
		return tally.EventStale, events.ReasonStale, "the player is not in the world until the feed attaches"
	case !count.take(limit, age, 1):
		return tally.EventRate, events.ReasonRateLimited, ""
	case !s.bytes.take(quotas.bytes, age, size):
		return tally.EventRate, events.ReasonRateLimited, "too many bytes"
	}
	if err := event.Check(); err != nil {
		return tally.EventBadArgs, events.ReasonBadArgs, err.Error()
	}
	if event.Ref != 0 && s.openEvents >= maxOpenEvents {
		return tally.EventBusy, events.ReasonBusy, "too many events await their verdicts"
	}
	return 0, "", ""
}
