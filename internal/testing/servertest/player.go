package servertest

import (
	"context"
	"testing"

	"github.com/superserver/superserver/client"
)

// Password is that of every player that Join makes.
const Password = "correct horse battery"

// Player is a real client, with ways to wait for what happens to it.
type Player struct {
	*client.Client
	// Seen is every happening that Await has taken.
	Seen []client.Happening
	t    testing.TB
}

// ClientConfig is how a player reaches the server, registering if need be.
func (s *Server) ClientConfig(name string) client.Config {
	cfg := client.Config{Server: s.URL(), CAFile: s.CAFile(), Name: name, Password: Password, Register: true, PlayoutDelay: client.NoDelay}
	if s.host != nil {
		cfg.Dial = s.host.Dial
	}
	return cfg
}

// Join brings a player into the world, until the test ends.
func (s *Server) Join(name string) *Player {
	s.t.Helper()
	return Join(s.t, s.ClientConfig(name))
}

// Join connects a client, until the test ends.
func Join(t testing.TB, cfg client.Config) *Player {
	t.Helper()
	c, err := client.Connect(patiently(t), cfg)
	if err != nil {
		t.Fatalf("%s could not join: %v", cfg.Name, err)
	}
	t.Cleanup(func() { c.Close() })
	return &Player{Client: c, t: t}
}

func patiently(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// Verdict waits for the verdict of what a send returned: p.Verdict(p.Talk("hi")).
func (p *Player) Verdict(ticket *client.Ticket, err error) client.Verdict {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("sending: %v", err)
	}
	verdict, err := ticket.Wait(patiently(p.t))
	if err != nil {
		p.t.Fatalf("waiting for a verdict: %v", err)
	}
	return verdict
}

// Do sends a game's event, which must be accepted, and returns the reply.
func (p *Player) Do(event string, args any) string {
	p.t.Helper()
	verdict := p.Verdict(p.Send(event, args))
	if !verdict.Accepted {
		p.t.Fatalf("%s was rejected: %s %s", event, verdict.Reason, verdict.Detail)
	}
	return verdict.Reply
}

// Walk walks straight to a point, which the player must reach.
func (p *Player) Walk(x, y float64) {
	p.t.Helper()
	if err := p.WalkTo(patiently(p.t), x, y); err != nil {
		p.t.Fatalf("walking to %g, %g: %v", x, y, err)
	}
}

// Await takes happenings until a T passes the test; with nil, until the next T.
func Await[T client.Happening](p *Player, test func(T) bool) T {
	p.t.Helper()
	for ctx := patiently(p.t); ; {
		h, err := p.Next(ctx)
		if err != nil {
			p.t.Fatalf("waiting for a %T: %v; the last were %+v", *new(T), err, p.Seen[max(len(p.Seen)-10, 0):])
		}
		p.Seen = append(p.Seen, h)
		if found, ok := h.(T); ok && (test == nil || test(found)) {
			return found
		}
	}
}
