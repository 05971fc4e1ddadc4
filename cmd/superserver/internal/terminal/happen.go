package terminal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
)

// flash is a spell's name, shown over its caster for a moment.
type flash struct {
	spell string
	until time.Time
}

func (g *game) tell(ink ink, format string, args ...any) {
	g.journal.add(g.now, entry{text: fmt.Sprintf(format, args...), ink: ink})
}

func (g *game) happen(h client.Happening) {
	switch h := h.(type) {
	case client.Welcome:
		g.target = 0
		g.steering.enter(h.Zone)
		clear(g.flashes)
		clear(g.mute)
		g.tell(strong, "You are in %s.", zoneTitle(h.Zone))
	case client.Move, client.Placed:
		g.animate(afterglow)
	case client.Leave:
		if delete(g.flashes, h.ID); g.target == h.ID {
			g.target = 0
		}
	case client.Talk:
		speaker, _ := g.client.Entity(h.ID)
		g.journal.add(g.now, entry{head: clean(h.Name) + ": ", text: clean(h.Text), ink: inkOf(speaker, g.client.Self())})
	case client.Cast:
		g.flashes[h.ID] = flash{h.Spell, g.now.Add(flashTime)}
		g.animate(flashTime + frameTime)
		if h.Target == g.client.Self().ID && h.ID != h.Target {
			g.tell(plain, "%s casts %s at you.", h.Name, clean(h.Spell))
		}
	case client.Emit:
		g.message(h.Name, h.Data, plain)
	case client.Notice:
		g.notice(h)
	case client.Prompt:
		g.choice = 0
	case client.Verdict:
		if g.verdict(h); h.Event == "interact" {
			g.interacted(h)
		}
	case client.Gap:
		g.tell(inkBad, "%d messages were lost.", h.Notices+h.Verdicts+h.Other)
	case client.Closed:
		if !h.Final {
			g.tell(inkBad, "The session ended (%s). Reconnecting…", cmp.Or(h.Detail, h.Reason))
		}
	}
}

func (g *game) notice(n client.Notice) {
	var spells []string
	switch fields := object(n.Data); {
	case n.Name == "status" && fields != nil:
		g.status = readings(fields)
	case n.Name == "party" && fields["members"] != nil:
		if g.party = healthOfMembers(fields["members"]); fields["text"] != nil {
			g.message(n.Name, n.Data, inkNotice)
		}
	case n.Name == "spells" && json.Unmarshal([]byte(n.Data), &spells) == nil:
		g.spells = spells
	case n.Name == "spells" && fields != nil && len(fields) == 0: // Lua's empty list
		g.spells = nil
	default:
		g.message(n.Name, n.Data, inkNotice)
	}
}

// message shows a notice or an emit.
func (g *game) message(name, data string, ink ink) {
	var text string
	switch {
	case json.Unmarshal(object(data)["text"], &text) != nil || text == "":
		g.journal.add(g.now, entry{head: clean(name) + " ", text: compact(data), ink: faint})
	case name == "$announcement":
		g.tell(strong, "Announcement: %s", text)
	default:
		g.tell(ink, "%s", text)
	}
}

func (g *game) verdict(v client.Verdict) {
	builtIn := slices.Contains([]string{"walk", "talk", "cast", "interact", "answer"}, v.Event)
	switch {
	case v.Accepted && v.Event == "talk": // a command's reply is for programs
	case v.Accepted && (v.Reply != "" || !builtIn):
		g.tell(faint, "%s: %s", v.Event, cmp.Or(compact(v.Reply), "accepted"))
	case v.Accepted:
	case v.Event == "walk" && (v.Reason == events.ReasonStale || v.Reason == events.ReasonUnknown):
		// Steps under way at a portal or a restart are rejected routinely, so that is not shown.
	case v.Reason == events.ReasonUnknown:
		g.tell(inkBad, "%s: the session ended first, so it may or may not have happened.", v.Event)
	case v.Event == "interact" && v.Reason == events.ReasonTooFar:
		g.tell(inkBad, "%s is too far away: walk closer. (%s)", clean(cmp.Or(g.turnedTo.Name, g.turnedTo.Kind)), v.Reason)
	case v.Detail != "":
		g.tell(inkBad, "%s (%s)", v.Detail, v.Reason)
	case v.Event == "talk": // a /command is sent as talk
		g.tell(inkBad, "That was rejected: %s", v.Reason)
	default:
		g.tell(inkBad, "%s was rejected: %s", v.Event, v.Reason)
	}
}

// object returns the fields of a JSON object, and nil for anything else.
func object(data string) (fields map[string]json.RawMessage) {
	if json.Unmarshal([]byte(data), &fields) != nil {
		return nil
	}
	return fields
}

func compact(data string) string {
	var out bytes.Buffer
	if json.Compact(&out, []byte(data)) != nil {
		return data
	}
	return out.String()
}
