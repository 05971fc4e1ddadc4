package tiled

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/superserver/superserver/internal/text/suggest"
)

// Object is something that a map puts in the world.
type Object struct {
	// Class is spawn, npc, place, area or portal.
	Class string
	Name  string
	Line  int
	// X and Y are the centre; for a polygon that bends round its centre, a
	// point inside; for a polyline, its first point. See checkStanding for a centre in a wall.
	X, Y float64
	// Properties is never nil. Its keys are as written, and its values are
	// string, float64, bool, map[string]any or []any. A reference to an object
	// is that object's name.
	Properties map[string]any

	shape shape
}

// Property finds a custom property by its name in any letter case.
func (o *Object) Property(name string) (any, bool) { return lookUp(o.Properties, name) }

func classes() []string { return []string{"spawn", "npc", "place", "area", "portal"} }

// source is an object in the file and what it inherits from. All but object
// may be nil.
type source struct {
	object, template *element
	tile, tileset    *element
}

// owner returns the element whose value of an attribute counts: the object if it
// sets one, or else its template.
func (s source) owner(attr string) *element {
	if _, ok := s.object.attrs[attr]; ok || s.template == nil {
		return s.object
	}
	return s.template
}

func (s source) attr(name string) string { return s.owner(name).attrs[name] }

func (s source) class() string { return cmp.Or(s.object.class(), s.template.class(), s.tile.class()) }

// form returns the element that gives the object its shape.
func (s source) form() *element {
	kinds := []string{"point", "ellipse", "capsule", "polygon", "polyline"}
	return cmp.Or(s.object.child(kinds...), s.template.child(kinds...), &element{kind: "rectangle"})
}

func (p *parser) sizeOf(s source) vector {
	return vector{p.number(s.owner("width"), "width"), p.number(s.owner("height"), "height")}
}

// withTemplate returns an object with its template, and the template's file, if those are there.
func (p *parser) withTemplate(e *element) (s source, file *element) {
	if name := e.attrs["template"]; name != "" {
		file = p.follow(e, name, "template")
	}
	return source{object: e, template: file.child("object")}, file
}

func (p *parser) readObject(e *element, offset vector) {
	s, templateFile := p.withTemplate(e)
	templateName := e.attrs["template"]
	name := s.attr("name")
	p.names[e.attrs["id"]] = name

	class := s.class()
	if class == "" || slices.Contains(classes(), strings.ToLower(class)) {
		if templateName != "" && s.template == nil {
			p.fail(e, "template %q is missing; keep it inside the world's folder, or detach the object from it in Tiled", templateName)
		}
		if s.owner("gid") == e {
			p.findTile(&s, p.root, class == "")
		} else {
			p.findTile(&s, templateFile, class == "")
		}
		class = s.class()
	}

	o := Object{Class: strings.ToLower(class), Name: name, Line: e.line}
	if slices.Contains(classes(), o.Class) {
		p.outline(&o, s, offset)
		p.result.Objects = append(p.result.Objects, o)
		p.found = append(p.found, s)
	} else if hint := suggest.Hint(class, classes()); hint != "" {
		p.warn(e, "objects of class %q are ignored%s", class, hint)
	} else if class == "" && slices.Contains(classes(), strings.ToLower(name)) {
		p.warn(e, "the object named %q has no class and is ignored; set its Class (Type before Tiled 1.9)", name)
	} else if class == "" && name != "" {
		p.result.Classless = append(p.result.Classless, name)
	}
}

// findTile fills in the tile and tileset of a tile object, as far as they are
// there. root is the map or template whose tilesets number the tile.
func (p *parser) findTile(s *source, root *element, needsClass bool) {
	entry, id := p.entryOf(root, p.gid(s.owner("gid"), "gid"))
	if entry == nil {
		return
	}
	if s.tileset = p.tilesetOf(entry); s.tileset != nil {
		s.tile = p.index(s.tileset, "tile", "id")[id]
	} else if needsClass && !p.warned[entry] {
		p.warned[entry] = true
		p.warn(s.object, "tileset %q is absent, so its tile objects without a class of their own are ignored; "+
			"if their tiles have classes, keep it inside the world's folder", entry.attrs["source"])
	}
}

// entryOf returns the <tileset> of a map or template that a gid belongs to, or nil, and the tile's id in it.
func (p *parser) entryOf(root *element, gid uint32) (entry *element, id uint32) {
	if gid == 0 {
		return nil, 0
	}
	entries := p.index(root, "tileset", "firstgid")
	if root.numbers == nil {
		root.numbers = slices.Sorted(maps.Keys(entries))
	}
	after, _ := slices.BinarySearch(root.numbers, gid+1)
	if after == 0 || root.numbers[after-1] == 0 {
		return nil, 0
	}
	first := root.numbers[after-1]
	return entries[first], gid - first
}

// tilesetOf returns the tileset that an entry holds or refers to, or nil if its file is absent.
func (p *parser) tilesetOf(entry *element) *element {
	if file := entry.attrs["source"]; file != "" {
		return p.follow(entry, file, "tileset")
	}
	return entry
}

// index returns e's children of one kind by their number.
func (p *parser) index(e *element, kind, attr string) map[uint32]*element {
	if e.numbered == nil {
		e.numbered = map[uint32]*element{}
		for _, c := range e.children {
			if c.kind == kind {
				e.numbered[p.gid(c, attr)] = c
			}
		}
	}
	return e.numbered
}

func (p *parser) gid(e *element, attr string) uint32 { return p.flaggedGID(e, attr) & gidMask }

// flaggedGID keeps the bits that say how the tile is flipped.
func (p *parser) flaggedGID(e *element, attr string) uint32 {
	gid, err := strconv.ParseUint(cmp.Or(e.attrs[attr], "0"), 10, 32)
	if err != nil {
		p.fail(e, "%s is %.40q, and must be a tile number", attr, e.attrs[attr])
	}
	return uint32(gid)
}

func (o *Object) needsInside() bool { return o.Class == "area" || o.Class == "portal" }

func (o *Object) label() string {
	if o.Name == "" {
		return "this " + o.Class
	}
	return o.Class + " " + strconv.Quote(o.Name)
}
