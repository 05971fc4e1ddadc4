package tiled

import (
	"slices"

	"github.com/superserver/superserver/internal/text/suggest"
)

// looksSolid reports whether a name is one that other engines and their tutorials give to collision data.
func looksSolid(name string) bool {
	return hasWord(name, "wall", "walls", "collide", "collider", "colliders", "collidable", "collision", "collisions",
		"solid", "solids", "blocked", "blocking", "obstacle", "obstacles")
}

// warnOfLookalikes warns of layers and properties that look like collision data but block nothing. used has the
// layers that did make walls. If there are any, a tile layer such as "Wall tops" is taken to be decoration.
func (p *parser) warnOfLookalikes(used map[*element]bool) {
	for _, l := range p.layers {
		if l.collision || used[l.element] || l.kind == "layer" && len(used) > 0 {
			continue
		}
		name := l.attrs["name"]
		if _, near := suggest.Closest(name, []string{"walls", "collision"}); near || looksSolid(name) {
			p.warn(l.element, `layer %q blocks nothing; did you mean "walls"? Rename it, or name the walls' sources in the map property ss_walls`, name)
		} else if i := slices.IndexFunc(l.children, func(e *element) bool { return e.kind == "object" && looksSolid(e.class()) }); i >= 0 {
			p.warn(l.children[i], `objects of class %q block nothing; move them to a layer named "collision", or name the walls' sources in the map property ss_walls`,
				l.children[i].class())
		}
	}
	if len(used) > 0 {
		return
	}
	seen := map[*element]bool{}
	for _, entry := range p.root.children {
		if entry.kind != "tileset" {
			continue
		}
		tileset := entry
		if file := entry.attrs["source"]; file != "" { // only a file that has been read for its tiles
			name, _ := resolve(entry.file, file)
			tileset = p.linked[link{name, "tileset"}]
		}
		if tileset != nil && !seen[tileset] {
			seen[tileset] = true
			p.warnOfTileProperty(entry, tileset)
		}
	}
}

func (p *parser) warnOfTileProperty(entry, tileset *element) {
	for _, tile := range tileset.children {
		for _, e := range tile.children {
			if tile.kind == "tile" && e.kind == "property" && looksSolid(e.attrs["name"]) {
				p.warn(entry, `this tileset's property %q blocks nothing; name it "collides", or set the map property ss_walls to none`, e.attrs["name"])
				return
			}
		}
	}
}
