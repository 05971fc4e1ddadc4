package tiled

import (
	"cmp"
	"maps"
	"slices"
)

// Tileset is a tileset that a map's visible layers use.
type Tileset struct {
	FirstGID    uint32 `json:"first_gid"`
	TileWidth   int    `json:"tile_width"`
	TileHeight  int    `json:"tile_height"`
	Columns     int    `json:"columns"`
	Margin      int    `json:"margin"`
	Spacing     int    `json:"spacing"`
	OffsetX     int    `json:"offset_x"`
	OffsetY     int    `json:"offset_y"`
	Image       string `json:"image,omitempty"` // a URL, relative to the map's; empty for a collection of images
	Transparent string `json:"transparent,omitempty"`
	Tiles       []Tile `json:"tiles,omitempty"`
}

// Tile is a tile in use that has an image of its own, or an animation.
type Tile struct {
	ID    uint32 `json:"id"`
	Image string `json:"image,omitempty"`
	// The part of Image that it shows, if not all.
	X         int     `json:"x,omitempty"`
	Y         int     `json:"y,omitempty"`
	Width     int     `json:"width,omitempty"`
	Height    int     `json:"height,omitempty"`
	Animation []Frame `json:"animation,omitempty"`
}

// Frame is a step of an animation.
type Frame struct {
	ID uint32 `json:"id"`
	MS int    `json:"ms"`
}

// readTilesets adds each tileset that a used gid belongs to.
func (a *artReader) readTilesets() {
	entries := a.index(a.root, "tileset", "firstgid")
	left := slices.Sorted(maps.Keys(a.used))
	for _, first := range slices.Backward(slices.Sorted(maps.Keys(entries))) {
		i, _ := slices.BinarySearch(left, first)
		if i < len(left) && a.err == nil {
			a.addTileset(entries[first], first, left[i:])
		}
		left = left[:i]
	}
	if len(left) > 0 {
		a.fail(a.root, "tile %d belongs to no tileset; add the tileset in Tiled", left[0])
	}
	slices.Reverse(a.art.Tilesets)
}

func (a *artReader) addTileset(e *element, first uint32, gids []uint32) {
	if file := e.attrs["source"]; file != "" {
		entry := e
		if e = a.follow(entry, file, "tileset"); e == nil {
			a.fail(entry, "tileset %q is missing or outside the world; keep it inside the world's folder", file)
			return
		}
	}
	t := Tileset{
		FirstGID: first, TileWidth: a.integer(e, "tilewidth"), TileHeight: a.integer(e, "tileheight"),
		Columns: a.integer(e, "columns"), Margin: a.integer(e, "margin"), Spacing: a.integer(e, "spacing"),
		Image: a.imageOf(e), Transparent: cssColour(e.attrs["transparentcolor"]),
	}
	if offset := e.child("tileoffset"); offset != nil {
		t.OffsetX, t.OffsetY = a.integer(offset, "x"), a.integer(offset, "y")
	}
	if image := e.child("image"); image != nil {
		t.Transparent = cssColour(image.attrs["trans"])
	}
	described, wanted := a.index(e, "tile", "id"), map[uint32]bool{}
	for _, gid := range gids {
		wanted[gid-first] = true
		for _, frame := range framesOf(described[gid-first]) {
			wanted[a.gid(frame, "tileid")] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		tile := a.readTile(id, cmp.Or(described[id], &element{}))
		if tile.Image == "" && t.Image == "" {
			a.fail(e, "tile %d of tileset %q has no image file; give it one in Tiled", id, e.attrs["name"])
		} else if tile.Image != "" || tile.Animation != nil {
			t.Tiles = append(t.Tiles, tile)
		}
	}
	a.art.Tilesets = append(a.art.Tilesets, t)
}

func (a *artReader) readTile(id uint32, e *element) Tile {
	t := Tile{
		ID: id, Image: a.imageOf(e),
		X: a.integer(e, "x"), Y: a.integer(e, "y"), Width: a.integer(e, "width"), Height: a.integer(e, "height"),
	}
	for _, frame := range framesOf(e) {
		if a.frames++; a.frames > maxArtFrames {
			a.fail(frame, "the map's animations have more than %d frames; use fewer", maxArtFrames)
			break
		}
		t.Animation = append(t.Animation, Frame{a.gid(frame, "tileid"), a.integer(frame, "duration")})
	}
	return t
}

// framesOf returns a tile's frames. XML has them in one <animation>, and JSON as a list of that name.
func framesOf(tile *element) (frames []*element) {
	if tile == nil {
		return nil
	}
	for _, e := range tile.children {
		if _, isFrame := e.attrs["tileid"]; e.kind == "animation" && isFrame {
			frames = append(frames, e)
		} else if e.kind == "animation" {
			frames = append(frames, e.children...)
		}
	}
	return frames
}
