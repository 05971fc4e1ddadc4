package client

import (
	"context"
	"math/rand/v2"
	"time"
)

// backoff gives waits that double, each cut at random by up to three quarters,
// so that a crowd which lost its server together does not return together.
type backoff struct {
	first, last time.Duration
	ceiling     time.Duration
}

func (b *backoff) next() time.Duration {
	b.ceiling = min(max(2*b.ceiling, b.first), b.last)
	return b.ceiling - rand.N(b.ceiling*3/4)
}

func (b *backoff) reset() { b.ceiling = 0 }

// sleep reports whether the time passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
