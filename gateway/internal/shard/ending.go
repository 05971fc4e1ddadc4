package shard

import (
	"cmp"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/internal/link"
)

// stage is how far a session is on its way out. It only moves forward.
type stage uint8

const (
	playing   stage = iota // with a deadline until its first snapshot
	leaving                // the manager is answering its open events
	closing                // its last verdicts await their acks
	closed                 // CLOSE was sent, and is repeated to its packets
	forgotten              // the shard no longer has it
)

// end starts a session's way out. The first reason stands.
func (s *session) end(reason cryptoudp.Reason, text string) {
	if s.stage != playing {
		return
	}
	sh := s.shard
	s.stage, s.reason, s.text, s.stageBy = leaving, reason, text, sh.now
	if s.inWorld {
		s.inWorld, s.stageBy = false, sh.now.Add(leaveTimeout)
		s.input(link.Leave)
	}
	s.touch()
	sh.cfg.Ending(s.login.Character, s.id)
	s.reportKick()
}

func (s *session) reportKick() {
	if s.reason == cryptoudp.ReasonKicked && s.kicked != nil {
		s.kicked(s.text)
		s.kicked = nil
	}
}

// released is called when the manager reports that the player has left the world, with all their events answered.
func (s *session) released(reason cryptoudp.Reason, text string) {
	s.inWorld = false
	s.end(cmp.Or(reason, cryptoudp.ReasonRestart), text)
	if s.stage != leaving {
		return
	}
	// If both sides ended the session at once, the manager's reason wins, unless ours tells the client not to log in again.
	if reason != 0 && s.reason.LoginAgain() {
		s.reason, s.text = reason, text
		s.reportKick()
	}
	s.stream.End()
	if s.stageBy = s.shard.now; s.web == nil && s.shard.now.Sub(s.lastNotice) < noticeLead {
		s.stageBy = s.lastNotice.Add(noticeLead)
	}
	s.touch()
}

// overload ends a session that has lost a reply. Replies that are already queued
// still go out, but no later ones.
func (s *session) overload(text string) {
	s.end(cryptoudp.ReasonOverloaded, text)
	s.disconnect()
}

func (s *session) disconnect() {
	if s.stage == leaving {
		s.stage, s.stageBy = closing, s.shard.stopBy
		s.stream.End()
		s.peer.Disconnect(s.shard.now, s.reason, s.text)
		s.touch()
	}
}

// stop hurries a session out, giving the manager until leaveBy.
func (s *session) stop(text string, leaveBy time.Time) {
	s.end(cryptoudp.ReasonRestart, text)
	switch s.stage {
	case leaving:
		s.stageBy = earlier(s.stageBy, leaveBy)
	case closing:
		s.stageBy = s.shard.stopBy
	}
	s.touch()
}

// expire ends a stage whose time is up.
func (s *session) expire() {
	now := s.shard.now
	if s.stageBy.IsZero() || s.stageBy.After(now) {
		return
	}
	s.stageBy = time.Time{}
	switch s.stage {
	case playing:
		s.end(cryptoudp.ReasonTimeout, "the player did not enter the world in time")
		return
	case leaving:
		s.disconnect()
	case closing:
		s.peer.DisconnectNow(now, s.reason, s.text)
	case closed:
		s.finishFeed()
		return
	}
	s.stream.End()
	s.stream.Flush(now) // the last notices go before CLOSE
}

// followPeer catches up with a flushed peer, which may have ended by itself: by
// the client's CLOSE, a timeout, a malformed packet or a spent counter.
func (s *session) followPeer() {
	state, sh := s.peer.State(), s.shard
	if state >= cryptoudp.Disconnecting && s.stage < closing {
		stats := s.peer.Stats()
		s.end(stats.Reason, stats.Text)
		s.disconnect()
	}
	if state != cryptoudp.Disconnected {
		return
	}
	if s.stage == closing {
		s.bury()
	} else if s.tunnelled || s.web != nil {
		s.finishFeed()
	}
	if s.peer.Finished(sh.now) {
		s.forget()
	}
}

func (s *session) finishFeed() {
	if s.web != nil {
		s.finishWeb()
	}
	s.stream.Finish()
	s.peer.SetTunnel(s.shard.now, false)
}

// bury keeps only what is needed to answer the client's late packets with CLOSE.
func (s *session) bury() {
	sh := s.shard
	s.finishFeed()
	s.stage, s.stageBy, s.stream.Notices = closed, time.Time{}, feed.Backlog{}
	sh.Counts.Add(counters.OpenEvents, -s.openEvents)
	sh.Counts.Ended[s.reason].Add(1)
	sh.cfg.Log.Debug("session ended", "character", s.login.Character, "reason", s.reason.String())
	sh.byHandle.remove(s.handle)
	sh.open--
	if sh.ended.Len() >= sh.cfg.MaxEnded {
		sh.ended.Front().Value.(*session).forget()
	}
	s.grave = sh.ended.PushBack(s)
}

func (s *session) forget() {
	sh := s.shard
	s.stage = forgotten
	s.stream.Finish()
	sh.ended.Remove(s.grave)
	sh.timers.remove(s)
	delete(sh.byID, s.id)
}
