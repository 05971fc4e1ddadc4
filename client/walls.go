package client

import (
	"time"

	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// onWallChange takes effect at once, so that the next step is planned as the server will judge it.
func (m *mirror) onWallChange(now time.Time, c wire.WallChange) error {
	var changed *walls.Grid // never the old one, which the game may hold
	if b := m.zone.Bounds; m.walls == nil {
		changed = walls.New(b.MinX, b.MinY, b.Width, b.Height)
	} else {
		changed = m.walls.Fork()
	}
	for _, run := range c.Runs {
		if !changed.PutRun(int(run.Start), int(run.Length), c.Blocked) {
			return wire.ErrMalformed
		}
	}
	m.walls = changed
	m.tell(now, WallChange{})
	return nil
}
