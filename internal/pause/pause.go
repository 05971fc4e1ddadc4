// Package pause waits for a time, unless a context ends first. It has no state.
package pause

import (
	"context"
	"time"
)

// For reports whether the pause lasted and ctx is still alive.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
