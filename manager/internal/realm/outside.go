package realm

import (
	"context"
	"errors"
)

// This file serves the admin port, whose callers wait for a zone on goroutines of their own.

type outcome[T any] struct {
	value T
	err   error
}

// detached waits for work until ctx ends, and lets it finish by itself after that.
func detached[T any](ctx context.Context, work func() (T, error)) (none T, err error) {
	done := make(chan outcome[T], 1)
	go func() {
		value, err := work()
		done <- outcome[T]{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

var errZoneGone = errors.New("the zone stopped before it answered")

// inZone calls begin on a zone's goroutine, unless ctx has ended by then. It waits until
// done is called, or until that life of the zone ends.
func inZone[T any](ctx context.Context, run *runner, begin func(h *host, done func(T, error))) (none T, err error) {
	if run == nil {
		return none, errZoneGone
	}
	lives, outcomes := make(chan *host, 1), make(chan outcome[T], 1)
	run.do(func() {
		if lives <- run.host; ctx.Err() != nil {
			outcomes <- outcome[T]{err: context.Cause(ctx)}
			return
		}
		begin(run.host, func(value T, err error) { outcomes <- outcome[T]{value, err} })
	})
	for ended := (<-chan struct{})(run.stopped); ; {
		select {
		case h := <-lives:
			ended = h.ended
			continue
		case o := <-outcomes:
			return o.value, o.err
		case <-ended:
		case <-run.realm.ctx.Done():
		}
		if len(outcomes) == 0 {
			return none, errZoneGone
		}
	}
}
