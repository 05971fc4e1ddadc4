package gateway

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"net/netip"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/internal/wiring"
)

// Why Admit refuses a player.
var (
	ErrFull        = errors.New("the server is full")
	ErrAddressFull = errors.New("the address has its most players")
	ErrBusy        = errors.New("the server is behind with the players that it has")
	ErrClosing     = errors.New("the server is shutting down")
)

// Session is what a client needs in order to play.
type Session struct {
	ID      uint64
	Key     [16]byte      // a secret
	Timeout time.Duration // the silence that ends the session, counted from Admit
}

// Admit starts a session, and ends the character's earlier one as replaced.
// The player enters the world when the feed first attaches. One who has not
// entered after 15 minutes loses the session, as a timeout.
//
// The session counts against source, the addresses that are taken for one client,
// unless that is the zero Prefix. Neither limit of players refuses a character that has a session.
func (g *Gateway) Admit(character uint64, source netip.Prefix) (Session, error) {
	return g.admit(wiring.Login{Character: character}, source)
}

// Wiring is for the package server. Its result's methods are no part of the public API.
func (g *Gateway) Wiring() wiring.Gateway { return wired{g} }

type wired struct{ *Gateway }

func (g wired) Admit(login wiring.Login, source netip.Prefix) (wiring.Session, error) {
	session, err := g.admit(login, source)
	return wiring.Session(session), err
}

func (g *Gateway) admit(login wiring.Login, source netip.Prefix) (Session, error) {
	g.admitting.Lock()
	defer g.admitting.Unlock()
	if g.closing {
		return Session{}, ErrClosing
	}
	session := Session{ID: g.freshID(), Timeout: g.cfg.Timeout}
	if g.shards.of(session.ID).Strained() {
		return Session{}, ErrBusy
	}
	_, _ = rand.Read(session.Key[:]) // never fails
	ticket, err := g.shards.of(session.ID).Prepare(session.ID, shard.Login(login), session.Key)
	if err != nil {
		return Session{}, err
	}
	earlier, err := g.places.take(login, session.ID, source)
	if err != nil {
		return Session{}, err
	}
	if earlier != 0 {
		g.shards.of(earlier).End(earlier, cryptoudp.ReasonReplaced, "")
	}
	g.shards.of(session.ID).Admit(ticket)
	return session, nil
}

// End ends a character's session, and reports whether it had one. The client
// gets its open verdicts, then the reason (kicked, if 0) and up to 255 bytes of text.
func (g *Gateway) End(character uint64, reason cryptoudp.Reason, text string) bool {
	g.admitting.Lock()
	defer g.admitting.Unlock()
	id := g.places.sessionOf(character)
	return id != 0 && g.shards.of(id).End(id, cmp.Or(reason, cryptoudp.ReasonKicked), text)
}

// OnKick has kicked called if a session ends as kicked, by End or by the manager,
// or has done so already. It is called once, and must neither wait nor use the Gateway.
func (g *Gateway) OnKick(session uint64, kicked func(text string)) {
	g.shards.of(session).OnKick(session, kicked)
}

func (g *Gateway) freshID() uint64 {
	for {
		var random [8]byte
		_, _ = rand.Read(random[:])
		id := binary.BigEndian.Uint64(random[:])
		if _, taken := g.shards.Key(id); id != 0 && !taken {
			return id
		}
	}
}
