package zone

import "time"

// saving stores every player's position once in each saveInterval, a part of the players at a
// time. One large commit would keep purchases waiting behind it.
type saving struct {
	part, parts int
	last        time.Time
}

func (z *Zone) savePositions() {
	s := &z.saving
	if s.part == s.parts || s.part == 0 {
		s.part, s.parts = 0, min(len(z.players)/playersPerSave+1, int(saveInterval/TickInterval))
	}
	// Half a tick early, so that the lateness of ticks does not add up.
	if z.now.Sub(s.last) < (saveInterval/time.Duration(s.parts)).Truncate(TickInterval)-TickInterval/2 {
		return
	}
	for _, p := range z.players {
		if int(p.ID)%s.parts == s.part && p.location() != p.savedAt {
			z.ledger.open.players[p] = struct{}{}
		}
	}
	s.part, s.last = s.part+1, z.now
}
