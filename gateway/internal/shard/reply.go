package shard

import (
	"errors"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
)

// reply queues one of the manager's messages.
func (s *session) reply(channel uint8, message []byte, verdict bool) {
	if verdict && s.openEvents > 0 && s.stage < closed {
		s.openEvents--
		s.shard.Counts.Add(counters.OpenEvents, -1)
	}
	s.queue(channel, message, verdict)
}

// queue ends the session if the message does not fit: a client can be told that
// an outcome is unknown, but must never wait for one that was dropped.
func (s *session) queue(channel uint8, message []byte, verdict bool) {
	s.touch()
	switch err := s.peer.Send(channel, message); {
	case err == nil && verdict:
		s.shard.Counts.Add(counters.Verdicts, 1)
	case err != nil:
		s.shard.Counts.Add(counters.ReplyUnsent, 1)
		if !errors.Is(err, cryptoudp.ErrClosed) {
			s.overload("replies came faster than the client took them")
		}
	}
}
