package jsonplay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
)

// printer writes each happening as one line, in one Write.
type printer struct {
	out   io.Writer
	err   error // the first
	self  client.EntityID
	known map[client.EntityID]client.Entity // as printed, so that a Refresh can be told as differences

	longest int // if not 0, a line that escapes would make longer than this goes without them
}

func newPrinter(out io.Writer) *printer {
	return &printer{out: out, known: map[client.EntityID]client.Entity{}}
}

// object is a JSON object being written, whose fields keep their order.
type object []byte

func newLine(kind string) object { return object(`{"type":"` + kind + `"`) }

func (o object) with(key string, value any) object {
	text := bytes.NewBuffer(append(o, `,"`+key+`":`...))
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return o // the server sent invalid JSON
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

func (o object) when(wanted bool, key string, value any) object {
	if !wanted {
		return o
	}
	return o.with(key, value)
}

func (o object) text(key, value string) object { return o.when(value != "", key, value) }

func (o object) raw(key, value string) object {
	return o.when(value != "", key, json.RawMessage(value))
}

func (o object) who(id client.EntityID, name string) object {
	return o.with("id", id).with("name", name)
}

func (o object) at(p client.Position) object {
	return o.with("x", p.X).with("y", p.Y).when(p.Z != 0, "z", p.Z)
}

func (o object) looks(e client.Entity) object {
	return o.at(e.Position).with("facing", e.Position.Facing).with("kind", e.Kind).with("speed", e.Speed).
		raw("properties", cmp.Or(e.Properties, "{}"))
}

// print escapes what JSON allows but a terminal would obey. In compact JSON
// such a character can only be within a string.
func (p *printer) print(o object) {
	if p.err != nil {
		return
	}
	line := make([]byte, 0, len(o)+2)
	for _, r := range string(o) {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = append(line, string(r)...)
		}
	}
	if p.longest != 0 && len(line) >= p.longest {
		line = o
	}
	_, p.err = p.out.Write(append(line, "}\n"...))
	if flusher, ok := p.out.(interface{ Flush() error }); ok && p.err == nil {
		p.err = flusher.Flush()
	}
}

func (p *printer) badLine(number int, err error) {
	p.print(newLine("error").with("line", number).with("message", err.Error()))
}

func (p *printer) verdict(cause origin, v client.Verdict) {
	if v.Reason == events.ReasonBadArgs && cause.noArgs { // they may have been written beside "event", as a talk's text is
		v.Detail += `; the line has no "args" object`
	}
	o := newLine("verdict").with("event", v.Event).with("ok", v.Accepted).raw("reply", v.Reply).text("reason", v.Reason)
	if v.Event == "walk" {
		o = o.at(v.Position)
	}
	p.print(o.with("line", cause.line).text("detail", v.Detail))
}

func (p *printer) happening(h client.Happening) {
	switch h := h.(type) {
	case client.Welcome:
		p.self = h.Self.ID
		p.known = map[client.EntityID]client.Entity{p.self: h.Self}
		p.print(newLine("welcome").who(h.Self.ID, h.Self.Name).with("zone", h.Zone).looks(h.Self).text("map", h.Map))
	case client.Enter:
		p.known[h.ID] = h.Entity
		p.print(newLine("enter").who(h.ID, h.Name).looks(h.Entity))
	case client.Leave:
		delete(p.known, h.ID)
		p.print(newLine("leave").who(h.ID, h.Name))
	case client.Move:
		e := p.known[h.ID]
		e.Position = h.Position
		p.known[h.ID] = e
		p.print(newLine("move").who(h.ID, h.Name).at(h.Position).with("facing", h.Position.Facing).
			when(h.Stop, "stop", true).when(h.Jump, "jump", true))
	case client.Change:
		p.known[h.ID] = h.Entity
		p.print(newLine("change").who(h.ID, h.Name).with("speed", h.Speed).raw("properties", cmp.Or(h.Properties, "{}")).raw("changed", h.Changed))
	case client.Placed:
		if self := p.known[p.self]; !h.Correction { // the rejected step's verdict reports a correction
			p.print(newLine("move").who(p.self, self.Name).at(h.Position).with("facing", h.Position.Facing).with("jump", true))
		}
	case client.Talk:
		p.print(newLine("talk").who(h.ID, h.Name).with("text", h.Text))
	case client.Cast:
		o := newLine("cast").who(h.ID, h.Name).with("spell", h.Spell).when(h.Target != 0, "target", h.Target)
		if h.AtPoint {
			o = o.at(h.Position)
		}
		p.print(o)
	case client.Emit:
		p.print(newLine("notice").with("name", h.Name).raw("data", h.Data).with("id", h.ID))
	case client.Notice:
		p.print(newLine("notice").with("name", h.Name).raw("data", h.Data))
	case client.Prompt:
		p.print(newLine("prompt").with("prompt", h.ID).when(h.From != 0, "id", h.From).text("name", h.Name).
			with("text", h.Text).with("choices", append([]string{}, h.Choices...)))
	case client.PromptEnd:
		p.print(newLine("prompt_end").with("prompt", h.ID))
	case client.Gap:
		p.print(newLine("gap").with("notices", h.Notices).with("other", h.Other))
	case client.Refresh:
		p.refresh(h)
	case client.Closed:
		p.print(newLine("closed").with("reason", h.Reason).text("detail", h.Detail).when(!h.Final, "reconnecting", true))
	}
}

// refresh brings a slow reader up to date with ordinary enter, leave, move and change lines.
func (p *printer) refresh(view client.Refresh) {
	p.print(newLine("gap").with("moves", true))
	gone := maps.Clone(p.known)
	for _, e := range append(view.Entities, view.Self) {
		delete(gone, e.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		p.happening(client.Leave{ID: id, Name: gone[id].Name})
	}
	for _, e := range append(view.Entities, view.Self) {
		was, ok := p.known[e.ID]
		if !ok {
			p.happening(client.Enter{Entity: e})
			continue
		}
		if was.Position != e.Position && e.ID != p.self {
			p.happening(client.Move{ID: e.ID, Name: e.Name, Position: e.Position, Jump: true})
		}
		if was.Speed != e.Speed || was.Properties != e.Properties {
			p.happening(client.Change{Entity: e})
		}
	}
}
