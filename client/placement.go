package client

import (
	"time"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// onPlacement takes a placement, or keeps it back if it is in a zone whose
// snapshot has yet to come. Until then, events bear the old generation and are
// rejected as meant for the old zone, which is what the game still shows.
func (m *mirror) onPlacement(now time.Time, p wire.Placement) {
	a := &m.avatar
	if p.Generation <= a.generation {
		return
	}
	if p.Cause == wire.CauseEntry {
		a.entry = p.Generation
	}
	if !m.welcomed || a.travelling() {
		a.early = p
		return
	}
	m.place(now, p)
}

// resumePlacements applies what was kept back for the snapshot that has now come.
func (m *mirror) resumePlacements(now time.Time) {
	a := &m.avatar
	if a.travelling() {
		return
	}
	if a.early.Generation == a.generation {
		m.changeSelf(now, a.early.Speed, "") // the speed may have changed since the snapshot
	}
	m.place(now, a.early)
	a.early = wire.Placement{}
}

// place moves the player within the zone, unless a newer placement has been applied.
func (m *mirror) place(now time.Time, p wire.Placement) {
	if p.Generation <= m.avatar.generation {
		return
	}
	m.avatar.place(now, p.Generation, p.Position, p.Cause)
	m.tell(now, Placed{Position: p.Position, Correction: p.Cause == wire.CauseCorrection})
	m.changeSelf(now, p.Speed, "")
}

func (m *mirror) onPace(now time.Time, p wire.Pace) {
	switch p.Generation {
	case m.avatar.early.Generation:
		m.avatar.early.Speed = p.Speed
	case m.avatar.generation:
		m.changeSelf(now, p.Speed, "")
	}
}
