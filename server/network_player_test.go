package server_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
)

// netPlayer is a client that remembers every happening, and fails its test on any error.
type netPlayer struct {
	*servertest.Player
	t    *testing.T
	host *testnet.Host
}

func (p *netPlayer) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *netPlayer) drain() {
	for h, ok := p.Poll(); ok; h, ok = p.Poll() {
		p.Seen = append(p.Seen, h)
	}
}

// seen returns all happenings of one type so far.
func seen[T client.Happening](p *netPlayer) (all []T) {
	p.drain()
	for _, h := range p.Seen {
		if h, ok := h.(T); ok {
			all = append(all, h)
		}
	}
	return all
}

func (p *netPlayer) heard() (lines []string) {
	for _, talk := range seen[client.Talk](p) {
		lines = append(lines, talk.Text)
	}
	return lines
}

func (p *netPlayer) send(name string, args any) *client.Ticket {
	p.t.Helper()
	ticket, err := p.Send(name, args)
	p.check(err)
	return ticket
}

func (p *netPlayer) talk(text string) {
	p.t.Helper()
	_, err := p.Talk(text)
	p.check(err)
}

// count sends events that each add 1 to a stored number.
func (p *netPlayer) count(n int) (tickets []*client.Ticket) {
	for range n {
		tickets = append(tickets, p.send("count", nil))
	}
	return tickets
}

// expectCounted checks that these counts ran once each, in order, and no others did.
func (p *netPlayer) expectCounted(tickets []*client.Ticket) {
	p.t.Helper()
	for i, ticket := range tickets {
		if v := p.Verdict(ticket, nil); v.Reply != fmt.Sprintf(`{"count":%d}`, i+1) {
			p.t.Fatalf("count %d got %+v", i+1, v)
		}
	}
}

// expectTrueView compares, in a world at rest, what the server says that the
// player sees with the mirror, and with what a game makes of the happenings.
func (p *netPlayer) expectTrueView() {
	p.t.Helper()
	type view = map[client.EntityID][2]float64
	var census struct{ Seen []client.Entity }
	p.check(json.Unmarshal([]byte(p.Do("census", nil)), &census))
	viewOf := func(entities []client.Entity) view {
		v := view{}
		for _, e := range entities {
			at := e.Position.Rounded()
			v[e.ID] = [2]float64{at.X, at.Y}
		}
		return v
	}
	told := view{}
	for _, h := range seen[client.Happening](p) {
		switch h := h.(type) {
		case client.Welcome:
			clear(told)
		case client.Refresh:
			told = viewOf(h.Entities)
		case client.Enter:
			if _, twice := told[h.ID]; twice {
				p.t.Errorf("%+v entered twice", h)
			}
			told[h.ID] = [2]float64{h.Position.X, h.Position.Y}
		case client.Move:
			told[h.ID] = [2]float64{h.Position.X, h.Position.Y}
		case client.Leave:
			delete(told, h.ID)
		}
	}
	want := viewOf(census.Seen)
	for name, got := range map[string]view{"newest": viewOf(p.Newest().Entities), "drawn": viewOf(p.World().Entities), "told": told} {
		if !maps.Equal(got, want) {
			p.t.Errorf("the %s view is\n%v, and the server's\n%v", name, got, want)
		}
	}
}
