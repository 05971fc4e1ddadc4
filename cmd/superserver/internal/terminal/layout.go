package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/client"
)

// link is the connection's status as text. It is refreshed only now and then, since figures that changed
// every frame could not be read.
type link struct {
	text string
	read time.Time
}

func describeLink(s client.Stats, now time.Time) string {
	switch {
	case !s.InWorld:
		return "reconnecting…"
	case now.Sub(s.LastHeard) > silence && !s.LastHeard.IsZero():
		return fmt.Sprintf("no answer for %.0f s", now.Sub(s.LastHeard).Seconds())
	}
	path := "UDP"
	if s.Tunnelled {
		path = "TCP fallback"
	} else if !s.FeedAttached {
		path = "UDP, no feed"
	}
	return fmt.Sprintf("%d ms  %.0f%% loss  %s", s.RoundTrip.Round(time.Millisecond).Milliseconds(), 100*s.Loss, path)
}

// draw lays the screen out. As the window shrinks the panel goes first, then the messages, the header and the map.
func (g *game) draw() {
	all := g.canvas.begin()
	defer g.canvas.show()
	if all.w == 0 || all.h == 0 {
		return
	}
	w := g.client.World()
	others := nearby(w)
	prompt, asked := g.client.Prompt()
	body, footer := all.bottom(1)
	if g.helping {
		g.drawHelp(body, footer)
		return
	}
	if g.typing != nil {
		g.typing.draw(footer)
	} else {
		g.drawHints(footer, others, asked)
	}
	if g.note != "" && body.h >= 10 {
		var note area
		body, note = body.bottom(1)
		note.write(0, 0, clip(g.note, note.w), strong)
	}
	hasPanel := all.w >= 2*panelWidth+10 && all.h >= 12
	if body.h >= 4 {
		var header area
		header, body = body.bottom(body.h - 1)
		g.drawHeader(header, w, !hasPanel)
	}

	rows, title := max(body.h*3/10+1, min(g.journal.replyRows+1, body.h)), ""
	if g.journal.back > 0 {
		rows, title = max(rows, body.h*2/3), "Earlier messages: PgDn or Esc returns"
	}
	if asked {
		rows = body.h/5 + 1
		body = g.drawPrompt(body, prompt)
	}
	if body.h >= 6 || !asked && (g.journal.replyRows > 0 || g.journal.back > 0) {
		var messages area
		body, messages = body.bottom(rows)
		g.journal.draw(messages.rule(title, strong))
	}
	if hasPanel {
		var panel area
		body, panel = body.right(panelWidth)
		g.drawPanel(panel, w, others)
	}
	g.drawMap(body, w, others)
}

func (g *game) drawHeader(a area, w client.World, withVitals bool) {
	stats := g.client.Stats()
	if g.now.Sub(g.link.read) >= idleTime/2 {
		g.link = link{describeLink(stats, g.now), g.now}
	}
	left := fmt.Sprintf(" %s in %s  %.1f, %.1f", w.Self.Name, zoneTitle(w.Zone), w.Self.Position.X, w.Self.Position.Y)
	if withVitals {
		left = " " + zoneTitle(w.Zone)
		for _, r := range g.vitals(w.Self) {
			left += "  " + r.label + " " + r.text
		}
	}
	if stats.LoginError != nil {
		left = " " + stats.LoginError.Error()
	}
	right := g.link.text + " "
	if a.w < 2*width(right) {
		right, _, _ = strings.Cut(right, "  ")
	}
	a.fill(0, " ", marked)
	a.write(0, 0, clip(left, a.w-width(right)-1), marked)
	a.write(a.w-width(right), 0, right, marked)
}

// drawPrompt takes what it needs from the bottom of an area, and returns the rest.
func (g *game) drawPrompt(a area, p client.Prompt) area {
	rows := wrap(p.Text, a.w)
	var from, to int // the marked choice's rows
	for i, choice := range p.Choices {
		lines := wrap(fmt.Sprintf("%2d  %s ", i+1, choice), a.w)
		if i == g.choice {
			from, to = len(rows), len(rows)+len(lines)
		}
		rows = append(rows, lines...)
	}
	rest, box := a.bottom(len(rows) + 1)
	if box.h > 2 || box.h > len(rows) {
		box = box.rule(cmp.Or(p.Name, "Question"), inkNPC)
	}
	top := min(max(to-box.h, 0), from)
	for i := top; i < len(rows); i++ {
		ink := plain
		if i >= from && i < to {
			ink = marked
		}
		box.write(0, i-top, rows[i], ink)
	}
	return rest
}

// drawHints shows the keys that matter now, as many as fit.
func (g *game) drawHints(a area, others []client.Entity, asked bool) {
	hints := [][2]string{{"?", "help"}, {"Arrows", "walk"}, {"Enter", "chat"}, {"Tab", "target"}, {"q", "quit"}, {":", "event"}, {"c", "cast"}}
	if g.again != nil {
		hints = slices.Insert(hints, 3, [2]string{"Space", clip(g.againText, maxLabelWidth)})
	}
	if npc := g.partner(others); npc.ID != 0 {
		hints = slices.Insert(hints, 3, [2]string{"e", clip(cmp.Or(npc.Name, npc.Kind), maxLabelWidth)})
	}
	if g.leaving {
		hints = [][2]string{{"q", "again to quit"}}
	} else if asked {
		hints = [][2]string{{"1-9", "answer"}, {"Up Down Enter", "choose"}, {"Esc", "leave"}}
	}
	x := 0
	for _, hint := range hints {
		if x > 0 && x+len(hint[0])+1+width(hint[1]) > a.w {
			break
		}
		x = a.write(a.write(x, 0, hint[0], strong), 0, " "+hint[1]+"  ", faint)
	}
}
