package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/superserver/superserver/client"
)

// Bot is a player that the program moves. One goroutine at a time takes its happenings.
type Bot struct {
	*client.Client
	Name string

	purse             struct{ Gold int }
	trading, duelling bool
	thinking          time.Duration // before a move at cards, so that a person can follow
}

// Join logs a bot in. Close it when done.
func (s *Stage) Join(ctx context.Context, name string) (*Bot, error) {
	c, err := client.Connect(ctx, s.ClientConfig(name))
	if err != nil {
		return nil, fmt.Errorf("%s could not log in: %w", name, err)
	}
	return &Bot{Client: c, Name: name}, nil
}

// await takes happenings until a T passes the test.
func await[T client.Happening](ctx context.Context, b *Bot, test func(T) bool) (T, error) {
	for {
		h, err := b.Next(ctx)
		found, ok := h.(T)
		if err != nil {
			return found, fmt.Errorf("%s was waiting for a %T: %w", b.Name, found, err)
		}
		if ok && test(found) {
			return found, nil
		}
	}
}
