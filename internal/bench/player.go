package bench

import (
	"fmt"
	"math"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/bench/load"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// The refs of a player's events. An act's is refAct plus its number.
const (
	refPlace = 1 + iota
	refPopulate
	refAct
)

// player is a client that does all of the protocol's work, and keeps no world.
type player struct {
	crowd  *crowd
	number int
	ended  bool

	peer    *cryptoudp.Peer
	path    cryptoudp.Path
	socket  *load.Socket
	due     time.Time
	write   func(cryptoudp.Path, []byte)
	deliver func(uint8, []byte)

	cipher *wire.FeedCipher
	unread []byte // the start of a frame

	web *webSocket // in place of the peer and the feed

	id         events.EntityID
	generation uint32
	zone       string
	home       events.Position
	sees       map[events.EntityID]struct{}
	watcher    *watcher // nil for most
}

func newPlayer(c *crowd, number int, cipher *wire.FeedCipher) *player {
	p := &player{crowd: c, number: number, cipher: cipher, sees: map[events.EntityID]struct{}{}}
	p.write = func(_ cryptoudp.Path, datagram []byte) { p.socket.Write(datagram) }
	p.deliver = p.reply
	if players := len(c.players); c.scenario.group == players && players > nearest && number%watcherEvery == 0 {
		p.watcher = newWatcher(number, players)
	}
	return p
}

func (p *player) send(e events.Event) {
	c, channel := p.crowd, events.ChannelOrdered
	if e.Generation = p.generation; e.Kind == events.KindWalk {
		channel = events.ChannelSteps
	}
	c.message = wire.AppendEvent(c.message[:0], &e)
	if p.web != nil {
		c.part = wire.AppendPart(c.part[:0], wire.PartEvent, c.message)
		p.web.send(c.part)
	} else if p.peer.Send(channel, c.message) == nil { // else it shows as never confirmed
		p.flush(time.Now())
	}
}

func (p *player) flush(now time.Time) {
	p.peer.Flush(now, p.write)
	if p.due = p.peer.Deadline(); p.peer.State() == cryptoudp.Disconnected {
		p.end()
	}
}

func (p *player) end() {
	if !p.ended {
		p.ended = true
		p.crowd.lost++
	}
}

func (p *player) reply(_ uint8, message []byte) {
	c := p.crowd
	var verdict wire.Verdict
	var placement wire.Placement
	switch {
	case verdict.Parse(message) != nil:
		if placement.Parse(message) == nil {
			p.generation = max(p.generation, placement.Generation)
		}
	case verdict.Ref >= refAct:
		c.counters.Confirmed(p.number, uint8(verdict.Ref-refAct), verdict.Accepted)
	case verdict.Ref == refPlace && verdict.Accepted:
		p.home.X, p.home.Y = load.Home(p.number, c.scenario.group)
		c.placed++
	case verdict.Ref == refPlace && verdict.Reason == events.ReasonUnknownEvent:
		c.foreign = true
		c.placed++
	case !verdict.Accepted:
		c.fail(fmt.Errorf("the server rejected the set-up as %q %q", verdict.Reason, verdict.Detail))
	}
}

func (p *player) readFeed(data []byte) {
	if data == nil {
		p.end()
		return
	}
	c := p.crowd
	if c.traffic.feedBytes += len(data); !p.decodes() {
		return
	}
	c.traffic.decodedBytes += len(data)
	c.counters.Stamp()
	if len(p.unread) > 0 {
		p.unread = append(p.unread, data...)
		data = p.unread
	}
	for {
		frame, rest, err := wire.SplitFrame(data)
		if data = rest; err == nil && frame != nil {
			err = p.readFrame(frame)
		}
		if c.fail(err); err != nil || frame == nil {
			p.unread = append(p.unread[:0], data...)
			return
		}
	}
}

func (p *player) readFrame(frame wire.Frame) error {
	records, err := p.cipher.Open(frame)
	if err != nil || frame.Command() != wire.FrameWorld {
		return err
	}
	return p.readRecords(records)
}

// readRecords reads a frame's records, or a WebSocket message's parts.
func (p *player) readRecords(records []byte) (err error) {
	for err == nil && len(records) > 0 {
		var record wire.Record
		size := len(records)
		if record, records, err = wire.SplitRecord(records); err != nil {
			break
		}
		if record.Kind == wire.RecordMove || record.Kind == wire.RecordStop {
			p.crowd.traffic.moves++
			p.crowd.traffic.moveBytes += size - len(records)
			err = p.readMove(record)
		} else {
			err = p.readRecord(record)
		}
	}
	return err
}

func (p *player) readMove(record wire.Record) error {
	var move wire.Move
	err := move.Parse(record)
	if mover := p.crowd.entity(move.ID).player; mover != 0 && err == nil {
		step := uint8(math.Round(move.Facing * 256 / 360))
		if p.crowd.counters.Seen(int(mover-1), step); p.watcher != nil {
			p.watcher.saw(p.crowd.counters, int(mover-1), step)
		}
	}
	return err
}

func (p *player) readRecord(record wire.Record) (err error) {
	switch record.Kind {
	case wire.PartReply:
		p.web.replies++
		p.reply(0, record.Body)
	case wire.RecordWelcome:
		var welcome wire.Welcome
		if err = welcome.Parse(record); err == nil {
			p.welcomed(&welcome)
		}
	case wire.RecordEnter:
		var enter wire.Enter
		if err = enter.Parse(record); enter.Kind == events.PlayerKind {
			p.sees[enter.ID] = struct{}{}
			p.crowd.entity(enter.ID).viewers++
		}
	case wire.RecordLeave:
		var leave wire.Leave
		err = leave.Parse(record)
		p.forget(leave.ID)
	case wire.RecordNotice:
		var notice wire.Notice
		if err = notice.Parse(record); notice.Name == "bench_populated" {
			p.crowd.populated = true
		}
	}
	return err
}

func (p *player) forget(id events.EntityID) {
	if _, ok := p.sees[id]; ok {
		delete(p.sees, id)
		p.crowd.entity(id).viewers--
	}
}

func (p *player) welcomed(w *wire.Welcome) {
	for id := range p.sees {
		p.forget(id)
	}
	if w.Zone != p.zone {
		p.zone, p.home = w.Zone, w.Self.Position
	}
	if p.generation = max(p.generation, w.Generation); p.id != 0 {
		return
	}
	p.id = w.Self.ID
	p.crowd.entity(p.id).player = int32(p.number + 1)
	if zones := p.crowd.scenario.zones; zones > 0 {
		p.send(events.Event{Kind: events.KindGame, Ref: refPlace, Name: "bench_visit_branch", Args: fmt.Sprintf(`{"branch":%d}`, p.number%zones)})
		return
	}
	x, y := load.Home(p.number, p.crowd.scenario.group)
	p.send(events.Event{Kind: events.KindGame, Ref: refPlace, Name: "bench_place", Args: fmt.Sprintf(`{"x":%g,"y":%g}`, x, y)})
}
