package tiled

import (
	"math"
	"sort"
)

// checkStanding warns of objects that are in a wall or off the map, and moves spawns and NPCs to a free tile.
func (p *parser) checkStanding() {
	m := &p.result
	var ground freeTiles
	// With a "walls" layer, a place in a wall stays: it may be a lever. With walls from other collision
	// data, it moves, or the portals and scripts that lead to it would fail.
	placesMove := !hasWalls(p.layers)
	p.steps = 0
	for i, s := range p.found {
		if p.err != nil {
			return
		}
		o, where := &m.Objects[i], "in a wall"
		moves := o.Class == "spawn" || o.Class == "npc"
		switch {
		case o.X < float64(m.MinX) || o.Y < float64(m.MinY) || o.X >= float64(m.MinX+m.Width) || o.Y >= float64(m.MinY+m.Height):
			where = "outside the map"
		case m.Walls.At(o.X, o.Y):
			moves = moves || placesMove && o.Name != ""
		default:
			continue
		}
		was := vector{o.X, o.Y}
		if moves = moves && m.WallTiles < m.Width*m.Height; moves {
			if ground == nil {
				ground = p.freeTiles()
			}
			to := p.nearest(ground, was)
			o.X, o.Y = to.x, to.y
		}
		switch {
		case o.needsInside():
		case moves:
			p.warn(s.object, "%s is %s, at (%v, %v), so the nearest free tile is used, at (%v, %v); move it", o.label(), where, was.x, was.y, o.X, o.Y)
		default:
			p.warn(s.object, "%s is %s, at (%v, %v); move it to a free tile", o.label(), where, was.x, was.y)
		}
	}
}

// freeTiles has, for each row of the map, the first and last column of each run of free tiles.
type freeTiles [][][2]int16

func (p *parser) freeTiles() freeTiles {
	m := &p.result
	rows, from := make(freeTiles, m.Height), 0
	addUpTo := func(end int) {
		for from < end {
			y, x := from/m.Width, from%m.Width
			n := min(end-from, m.Width-x)
			rows[y] = append(rows[y], [2]int16{int16(x), int16(x + n - 1)})
			from += n
		}
	}
	for start, length := range m.Walls.Runs() {
		addUpTo(start)
		from = start + length
	}
	addUpTo(m.Width * m.Height)
	return rows
}

// nearest returns the centre of the free tile nearest to a position. There must be one.
func (p *parser) nearest(rows freeTiles, to vector) vector {
	origin := vector{float64(p.result.MinX) + 0.5, float64(p.result.MinY) + 0.5}
	to = to.minus(origin)
	var best vector
	least := math.Inf(1)
	// look searches one row, and reports whether a row further out could still be nearer.
	look := func(y int) bool {
		if y < 0 || y >= len(rows) || math.Abs(float64(y)-to.y) >= least || !p.spend(8) {
			return false
		}
		row := rows[y]
		next := sort.Search(len(row), func(i int) bool { return float64(row[i][0]) > to.x })
		for _, run := range row[max(next-1, 0):min(next+1, len(row))] {
			v := vector{min(max(math.Round(to.x), float64(run[0])), float64(run[1])), float64(y)}
			if d := math.Hypot(v.x-to.x, v.y-to.y); d < least {
				best, least = v, d
			}
		}
		return true
	}
	start := min(max(int(math.Round(to.y)), 0), len(rows)-1)
	look(start)
	for i := 1; ; i++ {
		if above, below := look(start-i), look(start+i); !above && !below {
			return best.plus(origin)
		}
	}
}
