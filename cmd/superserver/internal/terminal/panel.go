package terminal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/superserver/superserver/client"
)

const panelWidth, barWidth, maxMemberWidth = 27, 10, 8

// reading is a line of the status. It is a gauge if most is above 0.
type reading struct {
	label, text string
	value, most float64
}

// readingOf pairs a number with its "max_" field, if it has one.
func readingOf(fields map[string]json.RawMessage, key string) reading {
	r := reading{label: key}
	if json.Unmarshal(fields[key], &r.text) == nil {
		return r
	}
	if json.Unmarshal(fields[key], &r.value) != nil {
		return reading{label: key, text: compact(string(fields[key]))}
	}
	number := func(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) }
	if r.text = number(r.value); json.Unmarshal(fields["max_"+key], &r.most) == nil && r.most > 0 {
		r.text += "/" + number(r.most)
	}
	return r
}

func readings(fields map[string]json.RawMessage) (list []reading) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if base, isMax := strings.CutPrefix(key, "max_"); !isMax || readingOf(fields, base).most <= 0 {
			list = append(list, readingOf(fields, key))
		}
	}
	return list
}

// healthOfMembers reads a party's list. Lua's empty list is an object, and gives none.
func healthOfMembers(members json.RawMessage) (list []reading) {
	var all []map[string]json.RawMessage
	if json.Unmarshal(members, &all) != nil {
		return nil
	}
	for _, member := range all {
		r := reading{text: "offline"}
		if member["hp"] != nil {
			r = readingOf(member, "hp")
		}
		r.label = clip(readingOf(member, "name").text, maxMemberWidth)
		r.label += strings.Repeat(" ", maxMemberWidth-width(r.label))
		list = append(list, r)
	}
	return list
}

func (r reading) draw(a area, y int) {
	x := max(a.write(0, y, clip(r.label, a.w/2), faint)+1, 5)
	if r.most > 0 && x+barWidth+1+len(r.text) <= a.w {
		share, ink := min(max(r.value/r.most, 0), 1), inkNotice
		if share <= 0.3 {
			ink = inkBad
		}
		full := int(math.Ceil(share * barWidth))
		x = a.write(x, y, strings.Repeat("■", full), ink)
		x = a.write(x, y, strings.Repeat("·", barWidth-full)+" ", faint)
	}
	a.write(x, y, clip(r.text, a.w-x), plain)
}

// vitals is the player's health, and the status.
func (g *game) vitals(self client.Entity) []reading {
	if health := looksOf(self).health; health.label != "" {
		return append([]reading{health}, g.status...)
	}
	return g.status
}

// bearing is how far and which way, such as "12 NE".
func bearing(from, to client.Position) string {
	if from.Distance(to) < 0.5 {
		return "here"
	}
	eighth := int(math.Round(math.Atan2(to.Y-from.Y, to.X-from.X)/(math.Pi/4))) & 7
	return fmt.Sprintf("%.0f %-2s", from.Distance(to), [...]string{"E", "SE", "S", "SW", "W", "NW", "N", "NE"}[eighth])
}

func (g *game) drawPanel(a area, w client.World, others []client.Entity) {
	for y := range a.h {
		a.set(0, y, "│", 1, faint)
	}
	_, a = a.right(a.w - 2)
	y := 0
	for _, r := range g.vitals(w.Self) {
		r.draw(a, y)
		y++
	}
	var spells []string
	for i, spell := range g.spells[:min(len(g.spells), 9)] {
		spells = append(spells, fmt.Sprintf("%d\u00a0%s", i+1, spell))
	}
	if spells != nil {
		for _, row := range wrap(strings.Join(spells, "  "), a.w) {
			a.write(0, y, strings.ReplaceAll(row, "\u00a0", " "), plain)
			y++
		}
	}
	heading := func(title string) {
		_, rest := a.bottom(a.h - y)
		rest.rule(title, faint)
		y++
	}
	if g.party != nil {
		heading("Party")
	}
	for _, r := range g.party {
		r.draw(a, y)
		y++
	}
	list := func(title string, entities []client.Entity) {
		heading(title)
		for _, e := range entities[:min(len(entities), max(a.h-y, 0))] {
			way := bearing(w.Self.Position, e.Position)
			a.write(0, y, looksOf(e).glyph, inkOf(e, w.Self))
			a.write(3, y, clip(cmp.Or(e.Name, e.Kind), a.w-4-len(way)), plain)
			a.write(a.w-len(way), y, way, faint)
			y++
		}
	}
	if i := slices.IndexFunc(others, func(e client.Entity) bool { return e.ID == g.target }); i >= 0 {
		list(fmt.Sprint("Target, id ", g.target), others[i:i+1])
		if health := looksOf(others[i]).health; health.label != "" {
			health.draw(a, y)
			y++
		}
	}
	list(fmt.Sprintf("%d in sight", len(others)), others)
}
