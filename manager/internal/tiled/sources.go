package tiled

import (
	"regexp"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/text/suggest"
)

// WallsProperty is the map property that names the sources of its walls.
const WallsProperty = "ss_walls"

var (
	letters = regexp.MustCompile(`\pL+`)
	// The words of CollisionLayer or NPCWalls begin at these places.
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
)

// hasWord reports whether a name has any of the words, and does not deny one as "no collision" does.
func hasWord(name string, wanted ...string) (has bool) {
	for _, text := range []string{name, wordStart.ReplaceAllString(name, "$1$3 $2$4")} {
		words := letters.FindAllString(strings.ToLower(text), -1)
		for i, word := range words {
			if !slices.Contains(wanted, word) {
				continue
			}
			if i > 0 && slices.Contains([]string{"no", "non", "not", "without"}, words[i-1]) {
				return false
			}
			has = true
		}
	}
	return has
}

// saysCollision reports whether the name or class of a layer or group marks it as walls.
func saysCollision(e *element) bool {
	return hasWord(e.attrs["name"]+" / "+e.class(), "collision", "collisions", "collides", "walls")
}

// likelySources is the choice for a map that does not say where its walls are.
func likelySources(l layer) choice {
	return choice{wholeLayer: l.collision, byCollides: !l.collision, byShapes: !l.collision}
}

// names returns what ss_walls may call a layer: the names and classes of it and its groups, in lower case.
func (l layer) names() (names []string) {
	for at := &l; at.element != nil; at = at.group {
		names = append(names, strings.ToLower(strings.TrimSpace(at.attrs["name"])), strings.ToLower(at.class()))
	}
	return names
}

// namedSources returns the choice that the map property ss_walls makes, or nil if it makes none.
func (p *parser) namedSources() func(layer) choice {
	value, set := p.result.Property(WallsProperty)
	text, isText := value.(string)
	at := p.root
	for _, e := range p.root.children {
		if e.kind == "property" && strings.EqualFold(e.attrs["name"], WallsProperty) {
			at = e
		}
	}
	const help = "list layers' names, collides or shapes with commas between them, or write none"
	if set && !isText {
		p.fail(at, "ss_walls must be a string property; %s", help)
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	known := map[string]bool{}
	for _, l := range p.layers {
		for _, name := range l.names() {
			known[name] = name != ""
		}
	}
	var everywhere choice
	chosen := map[string]choice{}
	items := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ';' || r == '\n' })
	for _, item := range items {
		item = strings.TrimSpace(item)
		w, name := wholeLayer, strings.Trim(item, `"`)
		for each := range wayCount {
			if rest, ok := strings.CutPrefix(item, each.String()+" "); ok && !known[name] {
				w, name = each, strings.Trim(rest, `" `)
			}
		}
		switch {
		case item == "" || item == "none" && len(items) == 1:
		case known[name]:
			c := chosen[name]
			c[w] = true
			chosen[name] = c
		case item == "collides":
			everywhere[byCollides] = true
		case item == "shapes":
			everywhere[byShapes] = true
		case item == "none":
			p.fail(at, "ss_walls has none beside other sources; write it alone, or remove it")
		case p.err == nil:
			options := []string{"collides", "shapes"}
			for _, l := range p.layers {
				options = append(options, l.attrs["name"])
			}
			p.fail(at, "ss_walls names %.40q, which is no tile or object layer of this map; %s%s", name, help, suggest.Hint(name, options))
		}
	}
	return func(l layer) choice {
		c := everywhere
		for _, name := range l.names() {
			for w, on := range chosen[name] {
				c[w] = c[w] || on
			}
		}
		return c
	}
}
