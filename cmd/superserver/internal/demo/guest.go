package demo

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/client"
)

// townPace keeps the square lively, and its chat slow enough to read.
const townPace = 3 * time.Second

// Host fills the town with bots, and has play move one more player among them until it returns.
func (s *Stage) Host(ctx context.Context, play func(context.Context, *client.Client) error) error {
	return s.Fill(ctx, func(ctx context.Context) error {
		visitor, err := s.Join(ctx, "Guest")
		if err != nil {
			return err
		}
		defer visitor.Close()
		return play(ctx, visitor.Client)
	})
}

// Fill fills the town with bots, and keeps them there until meanwhile returns.
func (s *Stage) Fill(ctx context.Context, meanwhile func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	town, ctx := errgroup.WithContext(ctx)
	// The bots come first, so that the visitor does not hear each of them greeted.
	for i, name := range []string{"Ana", "Ben", "Cy", "Dara", "Emil", "Fay", "Gus", "Iris"} {
		bot, err := s.Join(ctx, name)
		if err != nil {
			town.Go(func() error { return err })
			return town.Wait()
		}
		town.Go(func() error {
			defer bot.Close()
			at := bot.Position()
			if err := bot.WalkToward(at.X+float64(i%4*4-6), at.Y+float64(i/4*6-3)); err != nil {
				return err
			}
			return bot.Live(ctx, townPace)
		})
	}
	town.Go(func() error {
		defer stop()
		return meanwhile(ctx)
	})
	return town.Wait()
}
