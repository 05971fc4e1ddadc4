//go:build linux

package soak_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/superserver/superserver/internal/protocol/login"
)

// A band is three guests who share a party and a guild. Its members never fight, and
// only they use the auction house, so all members together keep their gold and potions.
const (
	bandSize = 3
	members  = "member-" // begins their names, and their guilds' titles
)

// member is a bot that is on a WebSocket for about half of its sessions.
type member struct {
	*bot
	socket *socket // nil unless it is in by a WebSocket
}

// band plays one band after another until ctx ends.
func (c *crowd) band(ctx context.Context, number int) error {
	dice := rand.New(rand.NewPCG(3, uint64(number)))
	for life := 0; ctx.Err() == nil; life++ {
		var band [bandSize]*member
		for i := range band {
			name := fmt.Sprintf("%s%d-%d-%d", members, number, life, i)
			band[i] = &member{bot: c.newGuest(name, rand.New(rand.NewPCG(dice.Uint64(), 0)))}
			if err := band[i].enter(ctx); err != nil {
				return err
			}
			c.counts.add(orderedPotion)
			band[i].do(ctx, "buy", map[string]any{"item": "potion"})
		}
		guild := map[string]any{"title": band[0].name}
		band[0].do(ctx, "guild_found", guild)
		for i, newcomer := range band[1:] {
			host := band[i]
			host.do(ctx, "guild_invite", map[string]any{"name": newcomer.name})
			host.do(ctx, "party_invite", map[string]any{"name": newcomer.name})
			newcomer.do(ctx, "guild_join", guild)
			newcomer.do(ctx, "party_join", map[string]any{"name": host.name})
		}

		var playing sync.WaitGroup
		var errs [bandSize]error
		for i, m := range band {
			playing.Go(func() { errs[i] = m.play(ctx) })
		}
		playing.Wait()
		if err := errors.Join(errs[:]...); err != nil {
			return err
		}
	}
	return nil
}

// play uses the bank and the auction house from the town and from the party's
// crypt, so that zones take the shared objects from each other.
func (m *member) play(ctx context.Context) error {
	for turn := 0; turn < 40 && ctx.Err() == nil; turn++ {
		if err := m.enter(ctx); err != nil {
			return err
		}
		event, args := m.choose()
		if m.dice.IntN(8) == 0 {
			m.abandon(ctx, event, args)
		} else {
			m.do(ctx, event, args)
		}
		m.pause(ctx)
	}
	if err := m.enter(ctx); err != nil { // which replaces a session that it vanished from
		return err
	}
	m.logOff(ctx)
	return nil
}

func (m *member) choose() (event string, args map[string]any) {
	switch amount := 1 + m.dice.IntN(10); m.dice.IntN(6) {
	case 0:
		return "guild_deposit", map[string]any{"amount": amount}
	case 1:
		return "guild_withdraw", map[string]any{"amount": amount}
	case 2:
		return "auction_sell", map[string]any{"item": "potion", "price": amount}
	case 3:
		return "auction_buy", map[string]any{"item": "potion", "price": 10} // the cheapest, whatever it costs
	case 4:
		return "party_say", map[string]any{"text": "This way!"}
	default:
		return "crypt", nil // in, or out again
	}
}

func (m *member) enter(ctx context.Context) (err error) {
	if m.socket != nil {
		return nil
	}
	if m.Client != nil || m.dice.IntN(2) == 0 {
		return m.bot.enter(ctx)
	}
	gateway := m.world.gateways[m.dice.IntN(len(m.world.gateways))]
	if m.socket, err = openSocket(gateway, login.Request{Name: m.name, Guest: m.guest}); err != nil {
		return fmt.Errorf("%s cannot log in by WebSocket: %w", m.name, err)
	}
	m.counts.add(didOpenSocket)
	return nil
}

// do sends an event, and counts its verdict.
func (m *member) do(ctx context.Context, event string, args map[string]any) {
	var accepted bool
	if m.socket == nil {
		accepted = m.bot.do(ctx, event, args)
	} else {
		verdict, err := m.socket.do(event, args)
		if err != nil {
			m.counts.add(lostSession)
		}
		accepted = m.judge(verdict, err)
	}
	if accepted {
		m.counts.add(byMembers + event)
	}
}

// abandon sends an event and goes away, so that its hold races with the departure.
func (m *member) abandon(ctx context.Context, event string, args map[string]any) {
	if m.socket == nil {
		_, _ = m.Send(event, args)
		m.goAway(ctx)
		return
	}
	_ = m.socket.send(event, args)
	if m.dice.IntN(2) == 0 {
		m.logOff(ctx)
		return
	}
	m.socket.cut()
	m.socket = nil
	m.vanished(ctx)
}

func (m *member) logOff(ctx context.Context) {
	if m.socket == nil {
		m.leave(context.WithoutCancel(ctx))
		return
	}
	m.socket.logOff()
	m.socket = nil
}
