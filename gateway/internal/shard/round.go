package shard

import (
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/internal/link"
)

// turnInRound is a session that has items in the round.
type turnInRound struct {
	session   *session
	firstItem uint32
}

// beginRound chains the items of the feed work just taken by session.
func (s *Shard) beginRound() {
	w := &s.feeds
	s.began = s.now
	for handle := range w.lost {
		w.items = append(w.items, item{session: handle, kind: itemLost})
	}
	for i := range w.items {
		it := &w.items[i]
		slot := s.byHandle.slot(it.session)
		switch {
		case slot == nil:
			s.countUnclaimed(it.kind)
			continue
		case slot.inRound:
			w.items[slot.lastItem].next = uint32(i)
		default:
			slot.inRound = true
			s.round = append(s.round, turnInRound{slot.session, uint32(i)})
		}
		slot.lastItem = uint32(i)
	}
	for _, next := range s.round {
		s.byHandle.slot(w.items[next.firstItem].session).inRound = false
	}
}

func (s *Shard) countUnclaimed(kind itemKind) {
	switch kind {
	case itemView, itemSnapshot:
		s.Counts.Add(counters.ViewNoFeed, 1)
	case itemNotice:
		s.Counts.Add(counters.NoticeUnsent, 1)
	}
}

// serveSlice writes to the next sessions of the round, and reports whether any remain.
func (s *Shard) serveSlice() bool {
	end, budget := min(s.served+sliceSessions, len(s.round)), s.Counts.Get(counters.FeedBytesOut)+sliceBytes
	prefetchViewers(s.round[s.served:end])
	s.composer.Gather()
	for ; s.served < end && s.Counts.Get(counters.FeedBytesOut) < budget; s.served++ {
		next := s.round[s.served]
		next.session.serve(&s.feeds, next.firstItem)
	}
	s.composer.Scatter()
	if s.served < len(s.round) {
		return true
	}
	if len(s.round) > 0 {
		s.strain.noteRound(s.began, s.now)
	}
	clear(s.round)
	s.round, s.served = s.round[:0], 0
	s.feeds.reset(s.now)
	return false
}

// serve puts all of a round's items for the session into one write.
func (s *session) serve(w *feedWork, first uint32) {
	now := s.shard.now
	for i := first; ; i = w.items[i].next {
		it := &w.items[i]
		switch {
		case s.stage >= closed:
			s.shard.countUnclaimed(it.kind)
		case it.kind == itemLost:
			s.stream.Lose()
		case it.kind == itemNotice:
			s.lastNotice = now
			if n := &w.notices[it.first]; !s.stream.Notice(now, n.Name, n.Data) {
				s.end(cryptoudp.ReasonRestart, "notice numbers are used up")
			}
		case it.kind == itemClosed:
			s.released(w.closed[it.first].Reason, w.closed[it.first].Text)
		default:
			if it.kind == itemSnapshot && s.stage == playing {
				s.stageBy = time.Time{}
			}
			if s.web != nil && it.kind == itemView {
				s.web.viewed = now
			}
			s.stream.View(now, w.data[it.base:], w.ranges[it.first:it.end], it.kind == itemSnapshot)
		}
		if it.next == 0 {
			break
		}
	}
	if s.web != nil {
		s.addParts()
	}
	s.stream.Flush(now)
	if bytes, changed := s.stream.Carries(); changed && s.inWorld {
		s.shard.up.Inputs = append(s.shard.up.Inputs, link.Input{Kind: link.Carries, Session: s.handle, Bytes: bytes})
	}
	if s.stream.NeedsSnapshot() {
		s.touch()
	}
}
