//go:build linux

package soak_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
)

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
