package shard

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"math"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/gateway/internal/webpeer"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/websock"
)

// webSession is what a session on a WebSocket has in place of a cryptoudp.Peer.
type webSession struct {
	*webpeer.Peer
	// source is the newest connection, even if it is lost. The messages of an
	// earlier one are not counted, so the client sends their events again.
	source *feed.Conn
	secret string

	viewed  time.Time // when it was last sent a tick
	walking bool      // its last event was a step that does not stop

	tooLarge bool      // that is why the session ends
	least    int64     // the fewest unwritten bytes since the client fell behind
	progress time.Time // when the client last kept up, or least last fell
}

// Open puts a session that has just been admitted on a WebSocket, for good.
func (s *Shard) Open(c *feed.Conn, reply login.PlayReply) error {
	reply.Secret = rand.Text()
	answer, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	err = websock.ErrTryLater
	s.with(c.Session, func(session *session) {
		if session.web != nil {
			return
		}
		web := &webSession{Peer: webpeer.New(s.now, s.cfg.Timeout, replyBytes), secret: reply.Secret}
		if session.stage >= closing { // a ban or a newer login was quicker
			web.Disconnect(s.now, session.reason, session.text)
		}
		session.peer, session.udp, session.web = web, nil, web
		session.carry(c, answer, login.Resume{})
		err = nil
	})
	return err
}

// Resume moves a session to a new WebSocket.
func (s *Shard) Resume(c *feed.Conn, resume login.Resume) error {
	err := websock.ErrNoSession
	s.with(c.Session, func(session *session) {
		switch web := session.web; {
		case web == nil || subtle.ConstantTimeCompare([]byte(web.secret), []byte(resume.Secret)) == 0:
		case web.Outdated(resume.Replies):
			err = websock.ErrOutdated
		case !session.attaches.take(s.quotas.attaches, session.age(), 1):
			s.Counts.Add(counters.FeedAttachRate, 1)
			err = websock.ErrTryLater
		default:
			var answer []byte
			if answer, err = json.Marshal(login.Resumed{Events: web.Events()}); err == nil {
				session.carry(c, answer, resume)
			}
		}
	})
	return err
}

// carry makes c the session's connection. If the player has entered, the next
// service asks for a snapshot, as it does for any stream that is behind.
func (s *session) carry(c *feed.Conn, answer []byte, has login.Resume) {
	now := s.shard.now
	s.shard.Counts.Add(counters.Attaches, 1)
	c.Answer(answer)
	s.stream.Supersede()
	if s.stream.Attach(now, c, has.Notice); !s.joined {
		s.stream.AskedForSnapshot() // ENTER will bring one
	}
	s.web.source, s.web.progress = c, now
	if err := s.web.Attach(now, has.Replies); err != nil && s.stage < closing {
		s.malformed(err.Error())
		s.disconnect()
	}
	s.noteHeard()
	s.touch()
}

// receiveMessage takes what a WebSocket's reader has posted.
func (s *session) receiveMessage(from *feed.Conn, message feed.Message) {
	if s.web == nil || from != s.web.source || s.stage >= closing {
		return
	}
	s.web.Hear(s.shard.now)
	s.noteHeard()
	s.touch()
	switch {
	case message.TooLarge:
		s.shard.Counts.Add(counters.WebSocketTooLarge, 1)
		s.web.tooLarge = s.stage == playing
		s.end(cryptoudp.ReasonProtocolError, "a message was too large: send at most 40,960 bytes")
	case message.Text:
		s.malformed("a message was text: send only binary ones after the login")
	}
	for parts := message.Parts; len(parts) > 0; {
		part, rest, err := wire.SplitRecord(parts)
		if err == nil {
			err = s.receivePart(part)
		}
		if parts = rest; err != nil {
			s.malformed("a part of a message is wrong: " + err.Error())
			return
		}
	}
}

func (s *session) malformed(text string) {
	s.shard.Counts.Add(counters.WebSocketMalformed, 1)
	s.end(cryptoudp.ReasonProtocolError, text)
}

// receivePart skips a kind that it does not know, so that the protocol can grow.
func (s *session) receivePart(part wire.Record) error {
	switch part.Kind {
	case wire.PartEvent:
		s.web.CountEvent()
		channel := events.ChannelOrdered // the manager gives it back with the verdict
		if len(part.Body) > 0 && events.Kind(part.Body[0]) == events.KindWalk {
			channel = events.ChannelSteps
		}
		s.deliver(channel, part.Body)
	case wire.PartEnter:
		if s.stage == playing && !s.joined {
			s.join()
		}
	case wire.PartAck, wire.PartPing:
		number, err := wire.ParseNumberPart(part)
		if err != nil {
			return err
		}
		if part.Kind == wire.PartAck {
			return s.web.Ack(number)
		}
		s.web.Ping(number)
	}
	return nil
}

// Send queues a reply. A walking player does not wait for a step to be accepted, so
// that verdict goes out with the next tick, which saves a write.
func (w *webSession) Send(channel uint8, message []byte) error {
	var latest time.Time
	if channel == events.ChannelSteps && w.walking && wire.Accepts(message) {
		latest = w.viewed.Add(nextTick)
	}
	return w.SendBy(latest, message)
}

// serviceWeb does for a session on a WebSocket what flushing the peer does for one on UDP.
func (s *session) serviceWeb() {
	now, web := s.shard.now, s.web
	web.Advance(now)
	switch unwritten, slow, _ := s.stream.Unwritten(); {
	case !slow:
		web.least, web.progress = math.MaxInt64, now
	case unwritten < web.least:
		web.least, web.progress = unwritten, now
	case now.Sub(web.progress) >= s.shard.cfg.Timeout:
		s.overload("the client has stopped reading")
	}
	s.addParts()
}

// addParts adds the replies, pongs and ACK that are due to the stream. Those for a
// slow reader wait with the peer, which bounds them.
func (s *session) addParts() {
	if _, _, full := s.stream.Unwritten(); full {
		s.web.Skip(s.shard.now)
	} else {
		s.web.Flush(s.shard.now, s.stream.Writing(), s.stream.Parts)
	}
}

// finishWeb sends the last replies and notices, CLOSED and the close frame.
func (s *session) finishWeb() {
	now, why := s.shard.now, s.web.Stats()
	if s.web.source = nil; s.stream.Conn() == nil {
		return
	}
	s.web.Flush(now, true, s.stream.Parts)
	s.stream.Flush(now)
	s.stream.Parts((&wire.Closed{Reason: uint8(why.Reason), Text: why.Text}).Append(nil))
	s.stream.Flush(now)
	code := wire.CloseEnded + int(why.Reason)
	if s.web.tooLarge {
		code = wire.CloseTooLarge
	}
	s.stream.FinishWith(code, why.Reason.String())
}
