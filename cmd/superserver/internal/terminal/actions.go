package terminal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
)

// sent takes what a send returned, and says why if it did not leave.
func (g *game) sent(_ *client.Ticket, err error) bool {
	if errors.Is(err, client.ErrNotInWorld) {
		g.tell(inkBad, "Not sent: there is no connection just now.")
	} else if err != nil {
		g.tell(inkBad, "Not sent: %v", err)
	}
	return err == nil
}

// submit sends the line. One that cannot be sent stays, to be mended.
func (g *game) submit() {
	line := strings.TrimSpace(g.typing.text())
	var send func() bool
	command := "" // the line, unless everyone hears it
	switch {
	case line == "":
		send = func() bool { return true }
	case g.typing == &g.spellLine:
		send = func() bool { return g.sent(g.client.Cast(line, g.target)) }
	case g.typing == &g.eventLine:
		send, command = func() bool { return g.sent(g.sendEvent(line)) }, ":"+line
	default:
		send = func() bool { return g.sent(g.client.Talk(line)) }
		if line[0] == '/' {
			command = line
		}
	}
	if !send() {
		return
	}
	if command != "" {
		g.journal.expectReply(g.now)
		g.tell(faint, "> %s", command)
		g.again, g.againText = func() { send() }, command
	}
	g.typing.commit()
	g.typing = nil
}

func (g *game) sendEvent(line string) (*client.Ticket, error) {
	end := strings.IndexAny(line, " {")
	if end < 0 {
		return g.client.Send(line, nil)
	}
	name, args := line[:end], line[end:]
	if name == "" || object(args) == nil {
		return nil, fmt.Errorf("write the event's name and then a JSON object, such as: %s", exampleEvent)
	}
	return g.client.Send(name, json.RawMessage(args))
}

// paced reports whether a key may send now. Only a key's own repeats are held back.
func (g *game) paced(key rune) bool {
	if key == g.lastKey && g.now.Sub(g.lastKeyAt) < againGap {
		return false
	}
	g.lastKey, g.lastKeyAt = key, g.now
	return true
}

func (g *game) castNumber(digit rune) {
	switch i := int(digit - '1'); {
	case g.now.Sub(g.answeredAt) < answerGap || !g.paced(digit):
	case i < len(g.spells):
		g.sent(g.client.Cast(g.spells[i], g.target))
	default:
		g.tell(faint, "No spell has that number. Press c to type one's name.")
	}
}

func (g *game) answer(p client.Prompt, choice int) {
	g.answeredAt = g.now
	if g.sent(g.client.Answer(p.ID, choice)) && choice > 0 {
		g.journal.add(g.now, entry{head: clean(cmp.Or(p.Name, "Question")) + ": ", text: p.Text, ink: inkNPC})
		g.tell(faint, "> %s", p.Choices[choice-1])
	}
}

// nearby returns the others, the nearest first.
func nearby(w client.World) []client.Entity {
	at := w.Self.Position
	return slices.SortedStableFunc(slices.Values(w.Entities), func(a, b client.Entity) int {
		return cmp.Compare(at.Distance(a.Position), at.Distance(b.Position))
	})
}

// partner is the NPC that the key e interacts with: the target, or else the nearest that may answer.
func (g *game) partner(others []client.Entity) (found client.Entity) {
	for _, e := range others {
		if e.Kind != events.PlayerKind && (found.ID == 0 && !g.mute[e.Kind] || e.ID == g.target) {
			found = e
		}
	}
	return found
}

func (g *game) interact() {
	if npc := g.partner(nearby(g.client.World())); npc.ID == 0 {
		g.tell(faint, "There is no NPC in sight to talk to.")
	} else if g.sent(g.client.Interact(npc.ID)) {
		g.turnedTo = npc
	}
}

// interacted learns which kinds take no interaction, as the server does not say so beforehand.
func (g *game) interacted(v client.Verdict) {
	present := slices.ContainsFunc(g.client.Newest().Entities, func(e client.Entity) bool { return e.ID == g.turnedTo.ID })
	if v.Accepted {
		delete(g.mute, g.turnedTo.Kind)
	} else if v.Reason == events.ReasonNoTarget && present {
		g.mute[g.turnedTo.Kind] = true
	}
}

// cycleTarget targets the next entity by distance, or none after the furthest.
func (g *game) cycleTarget(step int) {
	others := append(nearby(g.client.World()), client.Entity{})
	i := slices.IndexFunc(others, func(e client.Entity) bool { return e.ID == g.target })
	g.target = others[(max(i, 0)+step+len(others))%len(others)].ID
}
