//go:build linux

package soak_test

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/superserver/superserver/client"
)

// hunters begins the names of those who fight, die, shop and chat.
const hunters = "hunter-"

// hunt plays a series of accounts until ctx ends. Each is soon abandoned or
// deleted, so whatever the server keeps for one adds up.
func (c *crowd) hunt(ctx context.Context, number int) error {
	dice := rand.New(rand.NewPCG(1, uint64(number)))
	for life := 0; ctx.Err() == nil; life++ {
		name := fmt.Sprintf("%s%d-%d", hunters, number, life)
		live := c.huntAsGuest
		if (number+life)%2 == 0 {
			live = c.huntAndStay
		}
		if err := live(ctx, name, dice); err != nil {
			return err
		}
	}
	return nil
}

// huntAndStay plays an account that stays in the database.
func (c *crowd) huntAndStay(ctx context.Context, name string, dice *rand.Rand) error {
	b, err := c.newBot(name, dice)
	if err != nil {
		return err
	}
	for range 1 + dice.IntN(4) {
		if err := b.outing(ctx); err != nil {
			return err
		}
	}
	return b.retire(ctx)
}

// huntAsGuest plays a guest with two characters, and deletes the second or the whole account.
func (c *crowd) huntAsGuest(ctx context.Context, name string, dice *rand.Rand) error {
	b, lasting := c.newGuest(name, dice), context.WithoutCancel(ctx)
	if err := b.outing(ctx); err != nil {
		return err
	}
	second, err := client.CreateCharacter(lasting, b.config(), name+"-b", nil)
	if err != nil {
		return fmt.Errorf("%s cannot make a character: %w", name, err)
	}
	b.character = second.Name
	if err := b.enter(ctx); err != nil {
		return err
	}
	// The deletion then has a guild to end, and an instance to close.
	b.do(ctx, "guild_found", map[string]any{"title": name})
	b.raid(ctx)
	b.leave(lasting)
	if dice.IntN(2) == 0 {
		err = client.DeleteCharacter(lasting, b.config(), second.Name)
	} else {
		err = client.DeleteAccount(lasting, b.config())
	}
	if err != nil {
		return fmt.Errorf("%s cannot delete: %w", name, err)
	}
	c.counts.add(didDelete)
	return nil
}

// outing is one session. A bot that ended the last one in the crypt may begin there.
func (b *bot) outing(ctx context.Context) error {
	if err := b.enter(ctx); err != nil {
		return err
	}
	b.shop(ctx)
	if b.in("crypt") || b.in("town") && b.dice.IntN(4) == 0 {
		b.raid(ctx)
	} else if b.travel(ctx, "forest") {
		b.fight(ctx, "forest", lairs[b.dice.IntN(len(lairs))])
	}
	b.goAway(ctx)
	return nil
}

// raid opens the gate of the bot's own crypt and fights the king, who pushes and roots it.
func (b *bot) raid(ctx context.Context) {
	if !b.in("crypt") && (!b.do(ctx, "crypt", nil) || !b.arrive(ctx, "crypt")) {
		return
	}
	if b.visit(ctx, "Lever") {
		b.counts.add(didOpenGate)
	}
	b.pause(ctx)
	b.fight(ctx, "crypt", throne)
	b.visit(ctx, "Your chest")
}

// visit walks to an NPC, and reports whether it took an interaction.
func (b *bot) visit(ctx context.Context, name string) bool {
	npc, seen := b.Newest().Named(name)
	if !seen {
		return false
	}
	b.walk(ctx, tileOf(npc))
	return b.accepted(ctx)(b.Interact(npc.ID))
}

func (b *bot) shop(ctx context.Context) {
	if !b.in("town") {
		return
	}
	b.goToSquare(ctx)
	b.do(ctx, "sell", map[string]any{"item": "pelt"})
	b.do(ctx, "buy", map[string]any{"item": "potion"})
	b.do(ctx, "top", nil)
	b.visit(ctx, "Brom")
	b.pause(ctx)
	if prompt, asked := b.Prompt(); asked && b.dice.IntN(2) == 0 { // the others walk off
		b.accepted(ctx)(b.Answer(prompt.ID, 1))
	}
	b.accepted(ctx)(b.Talk("Any wolves about?"))
}

func (b *bot) fight(ctx context.Context, zone string, lair tile) {
	b.walk(ctx, lair)
	for range 5 + b.dice.IntN(30) {
		world := b.Newest()
		if !b.in(zone) || ctx.Err() != nil {
			return
		}
		for _, e := range world.Entities {
			if (e.Kind == "wolf" || e.Kind == "king" || e.Kind == "loot") && e.Position.Distance(world.Self.Position) < 8 {
				b.walk(ctx, tileOf(e))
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
