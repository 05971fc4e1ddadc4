package client

import (
	"time"

	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// snapshot gathers all that the player sees, so that the game is never shown a partial snapshot.
type snapshot struct {
	wire.Welcome
	began    time.Time
	tick     uint32
	walls    *walls.Grid
	entities map[EntityID]Entity
}

func (m *mirror) beginSnapshot(now time.Time, w wire.Welcome) error {
	m.snapshot = &snapshot{Welcome: w, began: now, tick: m.tick, entities: map[EntityID]Entity{}}
	return nil
}

func (m *mirror) readSnapshot(now time.Time, r wire.Record) error {
	s := m.snapshot
	switch r.Kind {
	case wire.RecordWalls:
		return handle(now, r, s.addWalls)
	case wire.RecordEnter:
		return handle(now, r, s.addEntity)
	case wire.RecordSnapshotEnd:
		m.snapshot = nil
		if m.welcomed && s.Zone == m.zone.Zone && s.Self.ID == m.avatar.ID {
			m.catchUp(now, s)
		} else {
			m.arrive(now, s)
		}
		m.zone, m.walls = s.Welcome, s.walls
		m.resumePlacements(now)
	}
	return nil
}

func (s *snapshot) addWalls(_ time.Time, w wire.Walls) error {
	if s.walls == nil && len(w.Runs) > 0 {
		s.walls = walls.New(s.Bounds.MinX, s.Bounds.MinY, s.Bounds.Width, s.Bounds.Height)
	}
	for _, run := range w.Runs {
		if s.walls == nil || !s.walls.SetRun(int(run.Start), int(run.Length)) {
			return wire.ErrMalformed
		}
	}
	return nil
}

func (s *snapshot) addEntity(_ time.Time, e wire.Enter) error {
	if len(s.entities) >= maxEntities {
		return wire.ErrMalformed
	}
	s.entities[e.ID] = e.Entity
	return nil
}

func (s *snapshot) list() []Entity { return listed(s.entities, func(e Entity) Entity { return e }) }

// arrive starts afresh in a zone. What is left of the last one plays out at once.
func (m *mirror) arrive(now time.Time, s *snapshot) {
	m.playout.flush()
	m.clock.start(s.began, s.tick, time.UnixMilli(int64(s.Time)), s.TickRate)
	m.welcomed, m.entities = true, make(map[EntityID]*tracked, len(s.entities))
	m.avatar.Entity = s.Self
	m.avatar.place(now, s.Generation, s.Self.Position, wire.CauseEntry)
	m.playout.schedule(cue{due: now, happening: Welcome{Self: s.Self, Zone: s.Zone, Map: s.Map, Bounds: s.Bounds}})
	for _, e := range s.list() {
		m.see(now, now, e)
	}
}

// catchUp tells only what changed while the feed was away.
func (m *mirror) catchUp(now time.Time, s *snapshot) {
	m.clock.rebase(s.tick, time.UnixMilli(int64(s.Time)))
	if !s.walls.Equal(m.walls) {
		m.tell(now, WallChange{})
	}
	for _, e := range m.newest() {
		if is, ok := s.entities[e.ID]; !ok || is.Name != e.Name || is.Kind != e.Kind {
			m.leave(now, e)
		}
	}
	for _, e := range s.list() {
		m.see(now, m.due(now), e)
	}
	m.changeSelf(now, m.avatar.Speed, diffProperties(m.avatar.Properties, s.Self.Properties))
	m.place(now, wire.Placement{Generation: s.Generation, Position: s.Self.Position, Speed: s.Self.Speed})
}

func (m *mirror) newest() []Entity {
	return listed(m.entities, func(e *tracked) Entity { return e.Entity })
}
