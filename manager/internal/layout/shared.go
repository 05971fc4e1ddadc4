package layout

import (
	"sync"

	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/manager/internal/pathfind"
)

// BandTiles is the size of a band: the tiles whose Walls records are encoded
// together. A zone that changes a wall encodes that band again, and no other.
const BandTiles = 1 << 16

// shared holds the tables that are derived from a map. The first zone that runs the map builds them for all.
type shared struct {
	once  sync.Once
	paths *pathfind.Tables
	areas *AreaIndex
	bands [][]byte
}

func (l *Layout) share() *shared {
	s := &l.shared
	s.once.Do(func() {
		s.paths, s.areas = pathfind.NewTables(l.Walls), newAreaIndex(l)
		s.bands = make([][]byte, (l.Bounds.Width*l.Bounds.Height+BandTiles-1)/BandTiles)
		for band := range s.bands {
			s.bands[band] = EncodeBand(l.Walls, band)
		}
	})
	return s
}

// Paths returns the map's tables for finding paths.
func (l *Layout) Paths() *pathfind.Tables { return l.share().paths }

// Areas returns the index of the map's areas and portals, or nil if it has none.
func (l *Layout) Areas() *AreaIndex { return l.share().areas }

// WallRecords returns the map's Walls records, by band. Callers must not change them.
func (l *Layout) WallRecords() [][]byte { return l.share().bands }

// EncodeBand returns the Walls records of one band of a grid.
func EncodeBand(g *walls.Grid, band int) (records []byte) {
	for runs := range wire.ByRecord(g.RunsIn(band*BandTiles, (band+1)*BandTiles)) {
		records = (&wire.Walls{Runs: runs}).Append(records)
	}
	return records
}
