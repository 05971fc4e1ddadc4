package handshake

import (
	"context"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/store"
)

const (
	pollEvery    = 500 * time.Millisecond // how long a ban takes to reach a session
	pollPage     = 256
	queryTimeout = 10 * time.Second
	sweepEvery   = 10 * time.Minute
	keepChanges  = 7 * 24 * time.Hour // longer than a server could be cut off from its database and keep its players
)

// ending is what a player is told when a change to their account ends the session.
func ending(c store.AccountChange) (cryptoudp.Reason, string) {
	switch c.Kind {
	case store.AccountBanned:
		return cryptoudp.ReasonBanned, c.Text
	case store.PasswordChanged:
		return cryptoudp.ReasonKicked, "the password was changed"
	case store.RoleChanged:
		return cryptoudp.ReasonRestart, "your role was changed" // so the client returns by its token
	case store.CharacterRenamed:
		return cryptoudp.ReasonRestart, "your name was changed"
	}
	return cryptoudp.ReasonKicked, c.Text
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
			characters := []uint64{c.Character}
			if c.WholeAccount() {
				if characters, err = s.cfg.Store.CharacterIDs(ctx, c.Account); err != nil {
					return err
				}
			}
			reason, text := ending(c)
			s.order.Apply(c.ID, c.Account, func() {
				for _, character := range characters {
					s.cfg.End(character, reason, text)
				}
			})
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
