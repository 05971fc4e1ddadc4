package demo

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/superserver/superserver/client"
)

// roaming is how far from its start a bot goes along each axis. That keeps it in the square,
// and within the 10 tiles from which a player who has just come may trade with it.
const roaming = 6

// Live has the bot wander, chat and shop, doing something about once a pace, and
// trade or play cards with whoever asks. It returns nil when ctx ends, or why the bot was put out.
func (b *Bot) Live(ctx context.Context, pace time.Duration) error {
	home := b.Position()
	b.thinking = pace / 4
	for ctx.Err() == nil {
		if err := b.listen(ctx, pace/2+rand.N(pace+1)); err != nil {
			return err
		}
		if b.trading || b.duelling {
			continue
		}
		if err := lasting(b.whim(home)); err != nil {
			return err
		}
	}
	return nil
}

// lasting drops the errors of a send that may work next time.
func lasting(err error) error {
	if errors.Is(err, client.ErrNotInWorld) || errors.Is(err, client.ErrBackedUp) {
		return nil
	}
	return err
}

func (b *Bot) whim(home client.Position) (err error) {
	switch rand.N(25) {
	case 0:
		lines := []string{
			"Has anyone seen Greyfang?", "Maren is looking for a wolf hunter.", "Cards, anyone? Try /duel " + b.Name,
			"The forest is down the east road.", "Brom's prices go up every winter.",
			"I buy anything. Try /trade " + b.Name,
		}
		_, err = b.Talk(lines[rand.N(len(lines))])
	case 1:
		_, err = b.Send([]string{"buy", "sell"}[rand.N(2)], map[string]any{"item": "potion"})
	case 2:
		_, err = b.Cast("fire", 0)
	default:
		err = b.WalkToward(home.X+roaming*(2*rand.Float64()-1), home.Y+roaming*(2*rand.Float64()-1))
	}
	return err
}

// listen answers what happens for a while.
func (b *Bot) listen(ctx context.Context, d time.Duration) error {
	while, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	for {
		h, err := b.Next(while)
		if notice, ok := h.(client.Notice); ok {
			err = lasting(b.answer(ctx, notice))
		}
		if while.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (b *Bot) answer(ctx context.Context, n client.Notice) (err error) {
	switch n.Name {
	case "invitation":
		var invitation struct {
			Activity string
			From     client.EntityID
		}
		if err := json.Unmarshal([]byte(n.Data), &invitation); err != nil {
			return err
		}
		b.Halt()
		_, err = b.Send(invitation.Activity, map[string]any{"with": invitation.From})
	case "status":
		err = json.Unmarshal([]byte(n.Data), &b.purse)
	case "trade":
		var view tradeView
		if err := json.Unmarshal([]byte(n.Data), &view); err != nil {
			return err
		}
		b.trading = view.State == "open"
		if event, args := view.move(b.Name, b.purse.Gold); event != "" {
			_, err = b.Send(event, args)
		}
	case "duel":
		var view duelView
		if err := json.Unmarshal([]byte(n.Data), &view); err != nil {
			return err
		}
		if b.duelling = view.State == "playing"; view.YourTurn { // each move brings a new view, and so the next move
			select {
			case <-ctx.Done():
			case <-time.After(b.thinking):
				_, err = b.Send(view.move())
			}
		}
	}
	return err
}
