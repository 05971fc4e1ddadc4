package terminal

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
)

// looks is what an entity's public properties say of how to draw it.
type looks struct {
	glyph  string
	health reading // without a label if it has none
}

func looksOf(e client.Entity) (l looks) {
	fields := object(e.Properties)
	if fields["hp"] != nil {
		l.health = readingOf(fields, "hp")
	}
	_ = json.Unmarshal(fields["glyph"], &l.glyph) // anything but a string is no glyph
	fallback := e.Name + "?"
	if e.Kind == events.PlayerKind {
		fallback = "@"
	}
	for _, text := range []string{l.glyph, fallback, "?"} {
		for cluster := range clusters(text) {
			if cluster != " " {
				l.glyph = cluster
				return l
			}
		}
	}
	return l
}

func inkOf(e, self client.Entity) ink {
	switch {
	case e.ID == self.ID:
		return inkSelf
	case e.Kind == events.PlayerKind:
		return inkPlayer
	}
	return inkNPC
}

// spot is an entity's column and row in the zone. At a tile's centre it is in the tile's first column.
func spot(p client.Position) (x, y int) { return int(math.Floor(2*p.X - 0.5)), int(math.Floor(p.Y)) }

// camera is the first column or row to show: the player is central, except near the zone's edge.
func camera(player, least, size, room int) int {
	if size <= room {
		return least - (room-size)/2
	}
	return min(max(player-room/2, least), least+size-room)
}

func (g *game) drawMap(a area, w client.World, others []client.Entity) {
	x, y := spot(w.Self.Position)
	left, top := camera(x, 2*w.Bounds.MinX, 2*w.Bounds.Width, a.w), camera(y, w.Bounds.MinY, w.Bounds.Height, a.h)
	for row := range a.h {
		for column := range a.w {
			switch t := (tile{(left + column) >> 1, top + row}); {
			case !w.Bounds.Contains(t.centre().X, t.centre().Y):
			case w.Walls.At(t.x, t.y):
				a.set(column, row, "█", 1, faint)
			case (left+column)&3 == 0 && t.y&1 == 0: // a grid, to show motion on open ground
				a.set(column, row, "·", 1, faint)
			}
		}
	}

	type figure struct {
		client.Entity
		looks
		x, y int
		ink  ink
	}
	var figures []figure
	taken := map[tile]bool{}
	for _, e := range append([]client.Entity{w.Self}, others...) {
		x, y := spot(e.Position)
		x, y = max(x, 2*w.Bounds.MinX)-left, y-top
		if x < 0 || y < 0 || x >= a.w || y >= a.h || taken[tile{x, y}] { // the nearer one is on top
			continue
		}
		f := figure{e, looksOf(e), x, y, inkOf(e, w.Self)}
		if e.ID == g.target {
			f.ink = marked
		}
		figures, taken[tile{x, y}], taken[tile{x + width(f.glyph) - 1, y}] = append(figures, f), true, true
	}
	for _, f := range figures[:min(len(figures), maxLabels)] {
		label := clip(cmp.Or(f.Name, f.Kind), maxLabelWidth)
		if f.health.most > 0 && f.health.value < f.health.most {
			label += " " + f.health.text
		}
		if flash := g.flashes[f.ID]; g.now.Before(flash.until) {
			label += " *" + clip(flash.spell, maxLabelWidth) + "*"
		}
		columns := width(label)
		x := max(min(f.x-(columns-1)/2, a.w-columns), 0)
		for _, y := range []int{f.y - 1, f.y + 1} {
			if y >= 0 && y < a.h && claim(taken, x, y, columns) {
				a.write(x, y, label, f.ink)
				break
			}
		}
	}
	for _, f := range slices.Backward(figures) {
		a.write(f.x, f.y, f.glyph, f.ink)
	}
}

// claim takes a part of a row, if it and the cells on both sides are free.
func claim(taken map[tile]bool, x, y, columns int) bool {
	for i := -1; i <= columns; i++ {
		if taken[tile{x + i, y}] {
			return false
		}
	}
	for i := range columns {
		taken[tile{x + i, y}] = true
	}
	return true
}
