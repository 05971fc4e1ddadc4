package tiled

import (
	"cmp"
	"strconv"
	"strings"
)

// solidTile is a tile of a tileset that has collision data.
type solidTile struct {
	tile, tileset *element
	collides      bool
	shapes        *element // its object group, or nil
	figures       []figure // nil until figuresOf has read them
}

// hasSolidTiles reports whether any of the map's tilesets has collision data.
// It warns of those that are absent, since they might.
func (p *parser) hasSolidTiles() bool {
	if p.anySolid != nil {
		return *p.anySolid
	}
	p.anySolid = new(false)
	for _, entry := range p.root.children {
		if entry.kind != "tileset" {
			continue
		}
		p.try(func() {
			file := entry.attrs["source"]
			if tileset := p.tilesetOf(entry); tileset != nil {
				*p.anySolid = len(p.solidTiles(tileset)) > 0 || *p.anySolid
			} else if p.err == nil && !strings.HasPrefix(file, ":") { // Tiled's built-in tilesets begin so
				p.warn(entry, "tileset %q is absent, so any collision data in it makes no walls; "+
					"keep it inside the world's folder, or name the walls' layers in the map property ss_walls", file)
			}
		})
	}
	return *p.anySolid
}

// solidTile returns nil for a tile without collision data. root is the map or template that numbers it.
func (p *parser) solidTile(root *element, gid uint32) *solidTile {
	entry, id := p.entryOf(root, gid&gidMask)
	if entry == nil {
		return nil
	}
	tiles, known := p.solids[entry]
	if !known {
		if tileset := p.tilesetOf(entry); tileset != nil {
			tiles = p.solidTiles(tileset)
		}
		p.solids[entry] = tiles
	}
	return tiles[id]
}

// solidTiles returns a tileset's tiles that have collision data, by their ids.
func (p *parser) solidTiles(tileset *element) map[uint32]*solidTile {
	if tiles, known := p.solids[tileset]; known {
		return tiles
	}
	tiles := map[uint32]*solidTile{}
	p.solids[tileset] = tiles
	add := func(id uint32, e *element, collides bool) {
		shapes := e.child("objectgroup")
		if shapes.child("object") == nil {
			shapes = nil
		}
		if collides || shapes != nil {
			t := cmp.Or(tiles[id], &solidTile{tile: e, tileset: tileset})
			t.collides, t.shapes = t.collides || collides, cmp.Or(t.shapes, shapes)
			tiles[id] = t
		}
	}
	for _, e := range tileset.children {
		switch e.kind {
		case "tile":
			add(p.gid(e, "id"), e, p.collides(e.class(), false, e))
		case "tiles", "tileproperties": // JSON from before Tiled 1.2 has the ids as keys
			for _, old := range e.children {
				collides := false
				for name, value := range old.attrs {
					collides = collides || strings.EqualFold(name, "collides") && isTrue(value)
				}
				if id, err := strconv.ParseUint(old.kind, 10, 32); err == nil {
					add(uint32(id), old, collides)
				}
			}
		}
	}
	return tiles
}

// collides reads the property of that name from the last owner that has it.
// Without one, it is true if it is inherited or is the default of the class.
func (p *parser) collides(className string, inherited bool, owners ...*element) bool {
	collides := inherited
	read := func(properties []*element, kind string) {
		p.spend(len(properties))
		for _, e := range properties {
			if e.kind == kind && strings.EqualFold(e.attrs["name"], "collides") {
				text, _ := e.value.(string)
				collides = e.value == true || isTrue(cmp.Or(text, e.attrs["value"]))
			}
		}
	}
	if c := p.project.class(className, "object", "tile"); c != nil && !inherited {
		read(c.members, "members")
	}
	for _, owner := range owners {
		if owner != nil {
			read(owner.children, "property")
		}
	}
	return collides
}

// isTrue takes text too, since a property's type is string unless the designer chooses another.
func isTrue(text string) bool {
	value, _ := strconv.ParseBool(strings.TrimSpace(text))
	return value
}

// pictureSize returns the size in pixels of a tile's picture.
func (p *parser) pictureSize(t *solidTile) vector {
	image := cmp.Or(t.tile.child("image"), &element{})
	side := func(name string, grid float64) float64 {
		return cmp.Or(p.number(t.tile, name), p.number(image, name), p.number(t.tile, "image"+name), p.number(t.tileset, "tile"+name), grid)
	}
	return vector{side("width", p.tileSize.x), side("height", p.tileSize.y)}
}

// scale returns how a picture of a natural size is stretched to fill a frame.
func (t *solidTile) scale(natural, frame vector) vector {
	scale := frame.over(natural)
	if t.tileset.attrs["fillmode"] == "preserve-aspect-fit" {
		return vector{min(scale.x, scale.y), min(scale.x, scale.y)}
	}
	return scale
}

// figuresOf returns a tile's shapes, in pixels from the top left of its picture.
func (p *parser) figuresOf(t *solidTile) []figure {
	if t.figures != nil || t.shapes == nil {
		return t.figures
	}
	t.figures = []figure{}
	// A tileset with an isometric grid saves its shapes as an isometric map of one cell would, at the picture's bottom left.
	var g projection
	var origin vector
	if grid := t.tileset.child("grid"); grid != nil && grid.attrs["orientation"] == "isometric" {
		g = projection{vector{max(p.number(grid, "width"), 1), max(p.number(grid, "height"), 1)}, true}
		origin = vector{g.tileSize.x / 2, p.pictureSize(t).y - g.tileSize.y}
	}
	for _, e := range t.shapes.children {
		if e.kind != "object" {
			continue
		}
		p.try(func() {
			s, _ := p.withTemplate(e)
			at := p.poseOf(s, g, origin)
			if f := p.figureOf(s); p.spend(16 * len(f.points)) {
				t.figures = append(t.figures, f.moved(func(v vector) vector { return at.place(g.drawn(v)) }))
			}
		})
	}
	return t.figures
}
