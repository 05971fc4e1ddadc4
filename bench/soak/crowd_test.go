//go:build linux

package soak_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// What is counted.
const (
	didLogIn    = "logins"
	didLogOff   = "logoffs"
	didVanish   = "vanishings"
	didTravel   = "journeys"
	didFight    = "blows"
	didTrade    = "trades"
	didDuel     = "duels"
	didReload   = "reloads"
	lostSession = "sessions lost"
	rejected    = "rejected: "
)

type counts struct {
	mu sync.Mutex
	by map[string]int
}

func (c *counts) add(what string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.by[what]++
}

func (c *counts) snapshot() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.by)
}

// crowd is what the bots share.
type crowd struct {
	plan
	world    *world
	counts   *counts
	accounts atomic.Int64
	played   int // numbers the bots through all rounds
}

// newBot makes an account by the admin port's tokens. Only the first few get a
// password, since the 19 MiB that hashing one takes would hide a leak.
func (c *crowd) newBot(name string, dice *rand.Rand) (b *bot, err error) {
	b = &bot{crowd: c, name: name, dice: dice}
	if c.accounts.Add(1) > 3 {
		b.token, err = c.world.token(name)
	}
	return b, err
}

// hunt plays a series of characters until ctx ends. They fight, die, shop and
// chat. Each is soon abandoned, so whatever the server keeps for one adds up.
func (c *crowd) hunt(ctx context.Context, number int) error {
	dice := rand.New(rand.NewPCG(1, uint64(number)))
	for life := 0; ctx.Err() == nil; life++ {
		b, err := c.newBot(fmt.Sprintf("hunter-%d-%d", number, life), dice)
		if err != nil {
			return err
		}
		for range 1 + dice.IntN(4) {
			if err := b.enter(ctx); err != nil {
				return err
			}
			b.shop(ctx)
			if b.travel(ctx, "forest") {
				b.fight(ctx)
			}
			b.goAway(ctx)
		}
		if err := b.retire(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *bot) shop(ctx context.Context) {
	if b.Newest().Zone != "town" {
		return
	}
	b.goToSquare(ctx)
	b.do(ctx, "sell", map[string]any{"item": "pelt"})
	b.do(ctx, "buy", map[string]any{"item": "potion"})
	b.do(ctx, "top", nil)
	if brom, seen := b.Newest().Named("Brom"); seen {
		b.walk(ctx, tile{int(brom.Position.X), int(brom.Position.Y)})
		b.accepted(ctx)(b.Interact(brom.ID))
	}
	b.pause(ctx)
	if prompt, asked := b.Prompt(); asked && b.dice.IntN(2) == 0 { // the others walk off
		b.accepted(ctx)(b.Answer(prompt.ID, 1))
	}
	b.accepted(ctx)(b.Talk("Any wolves about?"))
}

func (b *bot) fight(ctx context.Context) {
	b.walk(ctx, lairs[b.dice.IntN(len(lairs))])
	for range 5 + b.dice.IntN(30) {
		world := b.Newest()
		if world.Zone != "forest" || ctx.Err() != nil {
			return
		}
		for _, e := range world.Entities {
			if (e.Kind == "wolf" || e.Kind == "loot") && e.Position.Distance(world.Self.Position) < 8 {
				b.walk(ctx, tile{int(e.Position.X), int(e.Position.Y)})
				if b.do(ctx, "attack", nil) {
					b.counts.add(didFight)
				}
				b.accepted(ctx)(b.Cast("fire", 0))
				break
			}
		}
		b.pause(ctx)
	}
	b.do(ctx, "drink", nil)
	b.do(ctx, "shout", map[string]any{"message": "Wolves!"})
}

// traders begins the names of those who pass gold only within their pair, and keep away from wolves.
const traders = "trader-"

// trade plays a pair until ctx ends. One of them leaves in the middle of some trades and duels.
func (c *crowd) trade(ctx context.Context, number int) error {
	dice := rand.New(rand.NewPCG(2, uint64(number)))
	one, err := c.newBot(fmt.Sprint(traders, number, "-a"), dice)
	other, err2 := c.newBot(fmt.Sprint(traders, number, "-b"), dice)
	if err = errors.Join(err, err2); err != nil {
		return err
	}
	for ; ctx.Err() == nil; one, other = other, one {
		if err := errors.Join(one.enter(ctx), other.enter(ctx)); err != nil {
			return err
		}
		one.goToSquare(ctx)
		other.goToSquare(ctx)
		one.pause(ctx)
		switch dice.IntN(10) {
		case 0:
			one.travel(ctx, "forest")
		case 1, 2:
			one.duel(ctx, other)
		default:
			one.swap(ctx, other)
		}
		if one.Client == nil {
			other.do(ctx, "whisper", map[string]any{"to": one.name, "message": "Come back!"})
		}
		other.pause(ctx)
	}
	return errors.Join(one.retire(ctx), other.retire(ctx))
}

func (b *bot) pairUp(ctx context.Context, activity string, other *bot) bool {
	asked := b.do(ctx, activity, map[string]any{"with": other.Self().ID})
	return asked && other.do(ctx, activity, map[string]any{"with": b.Self().ID})
}

func (b *bot) swap(ctx context.Context, other *bot) {
	if !b.pairUp(ctx, "trade", other) {
		b.goAway(ctx) // which ends whatever was left open
		return
	}
	terms := map[string]any{"version": 1}
	for _, side := range []*bot{b, other} {
		if side.do(ctx, "trade_offer", map[string]any{"item": "gold", "count": 1 + b.dice.IntN(20)}) {
			terms["version"] = terms["version"].(int) + 1
		}
	}
	b.pause(ctx)
	b.do(ctx, "trade_accept", terms)
	if b.dice.IntN(4) == 0 {
		_, _ = other.Send("trade_accept", terms) // it races with the departure
		b.goAway(ctx)
	} else if other.do(ctx, "trade_accept", terms) {
		b.counts.add(didTrade)
	}
}

func (b *bot) duel(ctx context.Context, other *bot) {
	if b.pairUp(ctx, "duel", other) {
		b.counts.add(didDuel)
		for _, side := range []*bot{b, other, b, other} {
			side.do(ctx, "duel_play", map[string]any{"card": 1})
			side.do(ctx, "duel_end", nil)
			side.pause(ctx)
		}
		if b.dice.IntN(2) == 0 && b.do(ctx, "duel_concede", nil) {
			return
		}
	}
	b.goAway(ctx)
}

// play runs the bots until ctx ends and all have left. They arrive a few to a pace.
func (c *crowd) play(ctx context.Context, fail func(...any)) {
	var playing sync.WaitGroup
	for end := c.played + c.bots; c.played < end; c.played++ {
		live, first := c.hunt, c.played
		if first%5 == 0 {
			live = c.trade
			c.played++
		}
		playing.Go(func() {
			if err := live(ctx, first); err != nil {
				fail(err)
			}
		})
		sleep(ctx, c.pace/4)
	}
	playing.Wait()
}
