//go:build linux

package soak_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/superserver/superserver/client"
)

// What is counted.
const (
	didLogIn      = "logins"
	didOpenSocket = "logins by WebSocket"
	didLogOff     = "logoffs"
	didVanish     = "vanishings"
	didTravel     = "journeys"
	didFight      = "blows"
	didOpenGate   = "levers pulled"
	didDelete     = "deletions"
	didTrade      = "trades"
	didDuel       = "duels"
	didReload     = "reloads"
	lostSession   = "sessions lost"
	orderedPotion = "potions ordered by members"
	byMembers     = "accepted from members: " // and the event
	rejected      = "rejected: "              // and the reason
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

func (c *crowd) newGuest(name string, dice *rand.Rand) *bot {
	return &bot{crowd: c, name: name, guest: client.NewGuestSecret(), dice: dice}
}

// play runs the bots until ctx ends and all have left. Of every ten, two are a pair of
// traders, three a band and five hunters. They arrive a few to a pace.
func (c *crowd) play(ctx context.Context, fail func(...any)) {
	var playing sync.WaitGroup
	for end := c.played + c.bots; c.played < end; c.played++ {
		live, first := c.hunt, c.played
		switch first % 10 {
		case 0:
			live = c.trade
			c.played++
		case 2:
			live = c.band
			c.played += bandSize - 1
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
