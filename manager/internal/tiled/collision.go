package tiled

import (
	"cmp"
	"math"
	"strings"

	"github.com/superserver/superserver/internal/protocol/walls"
)

// The bits of a gid that say how its tile is drawn. The diagonal flip comes first.
const flippedAcross, flippedDown, flippedDiagonally = 1 << 31, 1 << 30, 1 << 29

// markTiles marks the tiles that a tile layer blocks, in each of the ways whose marks are not nil.
func (p *parser) markTiles(l layer, to ways) {
	if whole := to[wholeLayer]; whole != nil {
		if p.tiles(l.offset) != (vector{float64(l.shift.X), float64(l.shift.Y)}) {
			p.warn(l.element, "layer %q is offset by part of a tile, so its walls are moved to the nearest tile; reset its offset", l.attrs["name"])
		}
		p.eachTile(l, func(x, y int, _ uint32) { whole.mark(span{x, x + 1, y}) })
	}
	if to[byCollides] == nil && to[byShapes] == nil || !p.hasSolidTiles() {
		return
	}
	stamps := map[uint32][]span{}
	var last uint32
	var tile *solidTile
	var stamp []span
	p.eachTile(l, func(x, y int, gid uint32) {
		if p.err != nil {
			return
		}
		if gid != last {
			last, tile, stamp = gid, p.solidTile(p.root, gid), nil
			if tile != nil && tile.shapes != nil && to[byShapes] != nil {
				var known bool
				if stamp, known = stamps[gid]; !known {
					stamp = p.stamp(l, tile, gid)
					stamps[gid] = stamp
				}
			}
		}
		if tile != nil && tile.collides && to[byCollides] != nil {
			to[byCollides].mark(span{x, x + 1, y})
		}
		if p.spend(len(stamp)) {
			for _, s := range stamp {
				to[byShapes].mark(span{x + s.left, x + s.right, y + s.y})
			}
		}
	})
}

// stamp returns what a tile's shapes block if the tile is at 0, 0 of a layer. It is
// the same for each copy, so a large map costs little more than reading it.
func (p *parser) stamp(l layer, tile *solidTile, gid uint32) (spans []span) {
	// A kept span costs extra steps, so that the limit on steps bounds memory too.
	const keep = 256
	p.spend(keep)
	natural := p.pictureSize(tile)
	frame := natural
	if tile.tileset.attrs["tilerendersize"] == "grid" {
		frame = p.tileSize
	}
	scale := tile.scale(natural, frame)
	if gid&flippedDiagonally != 0 {
		frame = vector{frame.y, frame.x}
	}
	// A picture's bottom left corner is that of the box round its cell.
	middle := l.offset.plus(vector{frame.x / 2, p.tileSize.y - frame.y/2})
	if p.isometric {
		middle.x -= p.tileSize.x / 2
	}
	if e := tile.tileset.child("tileoffset"); e != nil {
		middle = middle.plus(vector{p.number(e, "x") * scale.x, p.number(e, "y") * scale.y})
	}
	shift := vector{float64(l.shift.X), float64(l.shift.Y)}
	p.markShapes(tile, gid, scale, func(v vector) vector { return p.tiles(middle.plus(v)).minus(shift) }, func(s span) {
		if p.spend(keep) {
			spans = append(spans, s)
		}
	})
	return spans
}

// markShapes marks what a tile's shapes block. toTiles converts from drawn pixels,
// measured from the middle of the tile's picture.
func (p *parser) markShapes(tile *solidTile, gid uint32, scale vector, toTiles func(vector) vector, mark func(span)) {
	size := p.pictureSize(tile)
	place := func(v vector) vector {
		v = vector{(v.x - size.x/2) * scale.x, (v.y - size.y/2) * scale.y}
		if gid&flippedDiagonally != 0 {
			v = vector{v.y, v.x}
		}
		if gid&flippedAcross != 0 {
			v.x = -v.x
		}
		if gid&flippedDown != 0 {
			v.y = -v.y
		}
		return toTiles(v).rounded()
	}
	// Shapes that are drawn by hand stray over the picture's edge, which must not block the next tile.
	trim := func(v vector) vector { return place(vector{min(max(v.x, 0), size.x), min(max(v.y, 0), size.y)}) }
	for _, f := range p.figuresOf(tile) {
		if placed := f.moved(place); p.reaches(tile.tile, placed) && !p.cover(placed, mark) {
			if trimmed := f.moved(trim); p.reaches(tile.tile, trimmed) {
				p.cross(trimmed, place(size.times(0.5)), mark)
			}
		}
	}
}

// markObject marks what an object blocks. Spawns, NPCs and the like block nothing.
func (p *parser) markObject(l layer, e *element, to ways) {
	s, templateFile := p.withTemplate(e)
	if s.template == nil && e.attrs["template"] != "" {
		if to[wholeLayer] != nil {
			p.fail(e, "template %q is missing; keep it inside the world's folder", e.attrs["template"])
		}
		return
	}
	root := p.root
	if s.owner("gid") != e {
		root = templateFile
	}
	gid := p.flaggedGID(s.owner("gid"), "gid")
	p.findTile(&s, root, false)
	tile := p.solidTile(root, gid)

	all, shapes := to[wholeLayer], to[byShapes]
	if tile != nil && tile.shapes != nil && all != nil {
		all, shapes = nil, all
	} else if all == nil && p.collides(s.class(), tile != nil && tile.collides, s.template, e) {
		all = to[byCollides]
	}
	if all == nil && (shapes == nil || tile == nil) {
		return
	}
	at := p.poseOf(s, p.projection, l.offset)
	toTiles := func(v vector) vector { return p.tiles(at.place(v)) }
	var f figure
	if gid == 0 {
		f = p.figureOf(s).moved(p.drawn)
	} else {
		corner, size := p.tileFrame(s, p.sizeOf(s))
		f.points = p.ground(corner, size)
		if shapes != nil && tile != nil {
			middle := corner.plus(size.times(0.5))
			p.markShapes(tile, gid, tile.scale(p.pictureSize(tile), size), func(v vector) vector { return toTiles(middle.plus(v)) }, shapes.mark)
		}
	}
	f = f.moved(func(v vector) vector { return toTiles(v).rounded() })
	if all != nil && p.reaches(e, f) && !p.cover(f, all.mark) {
		p.cross(f, vector{math.Inf(1), math.Inf(1)}, all.mark)
	}
}

// reaches reports whether a figure, in tiles, has any points and lies in the world.
func (p *parser) reaches(at *element, f figure) bool {
	if !p.spend(16*len(f.points)) || len(f.points) == 0 {
		return false
	}
	if low, high := boxOf(f.points); !low.inWorld() || !high.inWorld() {
		p.fail(at, "this shape reaches more than %d tiles from the origin; move it onto the map", walls.MaxCoordinate)
	}
	return p.err == nil
}

// figureOf returns an object's shape in saved pixels from its anchor. A point or a text has none.
func (p *parser) figureOf(s source) (f figure) {
	form, size := s.form(), p.sizeOf(s)
	switch {
	case form.kind == "polygon" || form.kind == "polyline":
		f.open = form.kind == "polyline"
		for point := range strings.FieldsSeq(form.attrs["points"]) {
			f.points = append(f.points, p.point(form, point))
		}
	case form.kind == "point" || size == vector{} || cmp.Or(s.object.child("text"), s.template.child("text")) != nil:
	case form.kind == "ellipse":
		half := size.times(0.5)
		f.points = ellipse(half, vector{half.x, 0}, vector{0, half.y})
	case form.kind == "capsule":
		f.points = capsule(size)
	default:
		f.points = rectangle(vector{}, size)
	}
	p.spend(16 * len(f.points))
	return f
}
