package client

import (
	"time"

	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// tracked is an entity as of the newest record, with no delay.
type tracked struct {
	figure
	movedAt time.Time // when its last move was due, or zero if it stands still
}

// mirror turns the server's records and replies into the newest state of the
// world, and into happenings for the playout. It reads no clock or socket: the caller
// passes in the time and the bytes.
type mirror struct {
	delay   delay
	clock   clock
	playout playout
	avatar  avatar

	welcomed bool // in this session
	zone     wire.Welcome
	walls    *walls.Grid
	entities map[EntityID]*tracked
	snapshot *snapshot // while one arrives

	tick       uint32
	lastNotice uint32
}

func newMirror(least time.Duration, adaptive, holdSteps bool) *mirror {
	m := &mirror{delay: newDelay(least, adaptive), avatar: avatar{hold: holdSteps, delay: least, track: newTrack(Position{})}}
	m.playout.self = &m.avatar.Entity
	return m
}

// endSession keeps the world as it was last seen, for the game to draw meanwhile.
func (m *mirror) endSession(now time.Time) {
	m.playout.flush()
	m.playout.prompt = nil
	m.welcomed, m.snapshot, m.lastNotice = false, nil, 0
	m.avatar.endSession(now)
}

// due is when the current tick is played.
func (m *mirror) due(now time.Time) time.Time {
	if m.delay.current == 0 || !m.clock.started() {
		return now
	}
	return earlier(m.clock.arrival(m.tick), now).Add(m.delay.current)
}

func (m *mirror) schedule(now time.Time, h Happening) {
	m.playout.schedule(cue{due: m.due(now), happening: h})
}

// readFrame takes the records of a WORLD frame. After an error, only a
// snapshot makes the mirror true again.
func (m *mirror) readFrame(now time.Time, data []byte) error {
	defer m.playout.advance(now)
	for len(data) > 0 {
		record, rest, err := wire.SplitRecord(data)
		if err == nil {
			err = m.readRecord(now, record)
		}
		if err != nil {
			return err
		}
		data = rest
	}
	return nil
}

// handle decodes a record, and acts on it if it is well formed.
func handle[T any, P interface {
	*T
	Parse(wire.Record) error
}](now time.Time, record wire.Record, act func(time.Time, T) error) error {
	var v T
	if err := P(&v).Parse(record); err != nil {
		return err
	}
	return act(now, v)
}

func (m *mirror) readRecord(now time.Time, r wire.Record) error {
	switch r.Kind {
	case wire.RecordTick:
		return handle(now, r, m.onTick)
	case wire.RecordNotice:
		return handle(now, r, m.onNotice)
	case wire.RecordNoticeGap:
		return handle(now, r, m.onNoticeGap)
	case wire.RecordWelcome:
		return handle(now, r, m.beginSnapshot)
	}
	if m.snapshot != nil {
		return m.readSnapshot(now, r)
	}
	if !m.welcomed {
		return nil
	}
	switch r.Kind {
	case wire.RecordClock:
		return handle(now, r, m.onClock)
	case wire.RecordWallChange:
		return handle(now, r, m.onWallChange)
	case wire.RecordEnter:
		return handle(now, r, m.onEnter)
	case wire.RecordLeave:
		return handle(now, r, m.onLeave)
	case wire.RecordMove, wire.RecordStop, wire.RecordJump:
		return handle(now, r, m.onMove)
	case wire.RecordChange:
		return handle(now, r, m.onChange)
	case wire.RecordTalk:
		return handle(now, r, m.onTalk)
	case wire.RecordCast:
		return handle(now, r, m.onCast)
	case wire.RecordEmit:
		return handle(now, r, m.onEmit)
	}
	return nil
}

func (m *mirror) onTick(now time.Time, t wire.Tick) error {
	if m.tick = t.Number; m.welcomed {
		m.clock.observe(now, t.Number)
		m.delay.observe(now, now.Sub(m.clock.arrival(t.Number)))
	}
	return nil
}

func (m *mirror) onClock(_ time.Time, c wire.Clock) error {
	m.clock.rebase(m.tick, time.UnixMilli(int64(c.Time)))
	return nil
}

func (m *mirror) onEnter(now time.Time, e wire.Enter) error {
	if len(m.entities) >= maxEntities {
		return wire.ErrMalformed
	}
	m.see(now, m.due(now), e.Entity)
	return nil
}

// see makes an entity known, or tells how it differs from what was known.
func (m *mirror) see(now, due time.Time, e Entity) {
	known := m.entities[e.ID]
	switch {
	case e.ID == m.avatar.ID:
	case known == nil:
		known = &tracked{figure: figure{e, newTrack(e.Position)}}
		m.entities[e.ID] = known
		m.playout.schedule(cue{due: due, happening: Enter{e}, track: known.track})
	default:
		if known.Position != e.Position {
			walked := travelTime(known.Position.Distance(e.Position), e.Speed) <= maxLag
			m.move(now, known, Move{Position: e.Position, Jump: !walked, Stop: walked})
		}
		m.change(now, &known.Entity, e.Speed, diffProperties(known.Properties, e.Properties))
	}
}

func (m *mirror) onLeave(now time.Time, l wire.Leave) error {
	if e := m.entities[l.ID]; e != nil {
		m.leave(now, e.Entity)
	}
	return nil
}

func (m *mirror) leave(now time.Time, e Entity) {
	delete(m.entities, e.ID)
	m.schedule(now, Leave{ID: e.ID, Name: e.Name})
}

func (m *mirror) onMove(now time.Time, v wire.Move) error {
	if e := m.entities[v.ID]; e != nil {
		m.move(now, e, Move{Position: v.Apply(e.Position), Stop: v.Stop, Jump: v.Jump})
	}
	return nil
}

func (m *mirror) move(now time.Time, e *tracked, h Move) {
	due := m.due(now)
	travel := travelTime(e.Position.Distance(h.Position), e.Speed)
	glide := min(travel, due.Sub(e.movedAt), maxLag)
	switch {
	case h.Jump || m.delay.current == 0:
		e.track.jump(now, due, h.Position)
	case m.delay.adaptive && !e.movedAt.IsZero() && glide > maxMoveTime:
		// The server has combined many steps into this move. At the entity's own
		// speed, it lasts until the next one.
		start := due.Add(-stepInterval)
		e.track.walk(now, start, start.Add(glide), h.Position, e.Speed)
	default:
		// A move takes the time since the entity's previous move. If that is not recent, its speed decides.
		start := e.movedAt
		if due.Sub(start) > maxMoveTime || !start.Before(due) {
			start = due.Add(-min(max(travel, m.clock.interval()), maxMoveTime))
		}
		e.track.walk(now, start, due, h.Position, e.Speed)
	}
	if e.Position, e.movedAt = h.Position, due; h.Stop || h.Jump {
		e.movedAt = time.Time{}
	}
	h.ID, h.Name = e.ID, e.Name
	m.schedule(now, h)
}

func (m *mirror) onChange(now time.Time, c wire.Change) error {
	if c.ID == m.avatar.ID {
		m.changeSelf(now, m.avatar.Speed, c.Properties)
	} else if e := m.entities[c.ID]; e != nil {
		m.change(now, &e.Entity, c.Speed, c.Properties)
	}
	return nil
}

func (m *mirror) change(now time.Time, e *Entity, speed float64, changed string) {
	if speed != e.Speed || changed != "" {
		e.Speed, e.Properties = speed, mergeProperties(e.Properties, changed)
		m.schedule(now, Change{Entity: *e, Changed: changed})
	}
}

// changeSelf is not delayed, as the player's speed and placements are not.
func (m *mirror) changeSelf(now time.Time, speed float64, changed string) {
	if e := &m.avatar.Entity; speed != e.Speed || changed != "" {
		e.Speed, e.Properties = speed, mergeProperties(e.Properties, changed)
		m.tell(now, Change{Entity: *e, Changed: changed})
	}
}

// tell queues a happening at once, behind those that are already due.
func (m *mirror) tell(now time.Time, h Happening) {
	m.playout.advance(now)
	m.playout.tell(h)
}

func (m *mirror) name(id EntityID) string {
	if e := m.entities[id]; e != nil {
		return e.Name
	}
	if id == m.avatar.ID {
		return m.avatar.Name
	}
	return ""
}

func (m *mirror) onTalk(now time.Time, t wire.Talk) error {
	m.schedule(now, Talk{ID: t.ID, Name: m.name(t.ID), Text: t.Text})
	return nil
}

func (m *mirror) onCast(now time.Time, c wire.Cast) error {
	m.schedule(now, Cast{ID: c.ID, Name: m.name(c.ID), Spell: c.Spell, Target: c.Target, AtPoint: c.AtPoint, Position: c.Position})
	return nil
}

func (m *mirror) onEmit(now time.Time, e wire.Emit) error {
	m.schedule(now, Emit(e))
	return nil
}
