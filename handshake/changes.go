package handshake

import (
	"context"
	"time"

	"github.com/superserver/superserver/internal/store"
)

const (
	pollEvery    = 500 * time.Millisecond // how long a ban takes to reach a session
	pollPage     = 256
	queryTimeout = 10 * time.Second
	sweepEvery   = 10 * time.Minute
	keepChanges  = 7 * 24 * time.Hour // longer than a server could be cut off from its database and keep its players
)

// Change is what happened to an account that makes its session end.
type Change string

// The changes. Only after RoleChanged is the player's token still good.
const (
	Banned          Change = store.AccountBanned
	PasswordChanged Change = store.PasswordChanged
	RoleChanged     Change = store.RoleChanged
)

func (c Change) text(reason string) string {
	switch c {
	case PasswordChanged:
		return "the password was changed"
	case RoleChanged:
		return "your role was changed"
	}
	return reason
}

// watchChanges ends the sessions of accounts that any process has changed. After
// an outage it goes on from the last change that it saw.
func (s *Server) watchChanges(ctx context.Context) {
	failing := false
	every(ctx, pollEvery, func() {
		err := s.applyChanges(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			s.cfg.Log.Warn("bans cannot reach live sessions until the database answers", "error", err)
		case err == nil && failing:
			s.cfg.Log.Info("bans reach live sessions again")
		}
		failing = err != nil
	})
}

func (s *Server) applyChanges(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	for {
		page, err := s.cfg.Store.AccountChanges(ctx, s.order.Applied(), pollPage)
		if err != nil {
			return err
		}
		for _, c := range page {
			why := Change(c.Kind)
			s.order.Apply(c.ID, c.Character, func() { s.cfg.End(c.Character, why, why.text(c.Text)) })
			s.cfg.Log.Info("account changed", "uid", c.Character, "change", c.Kind)
		}
		if len(page) < pollPage {
			return nil
		}
	}
}

func (s *Server) sweep(ctx context.Context) {
	every(ctx, sweepEvery, func() {
		ctx, cancel := context.WithTimeout(ctx, sweepEvery/2)
		defer cancel()
		err := s.cfg.Store.SweepTokens(ctx, time.Now())
		if err == nil {
			err = s.cfg.Store.SweepAccountChanges(ctx, time.Now().Add(-keepChanges))
		}
		if err != nil && ctx.Err() == nil {
			s.cfg.Log.Warn("cannot delete expired tokens and old account changes", "error", err)
		}
	})
}

func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}
