package server

import (
	"context"
	"errors"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
)

// standBy returns the lease once it has it, or nil when ctx ends. Without NATS it leaves the lease to others.
func (s *Server) standBy(ctx context.Context) *store.Lease {
	if ctx.Err() == nil {
		s.cfg.Log.Info("standing by")
	}
	for failing := false; pause(ctx, standbyPause); {
		if s.node.Away() > 0 {
			continue
		}
		lease, err := s.store.Acquire(ctx)
		if err == nil {
			return lease
		}
		fails := !errors.Is(err, store.ErrHeld) && ctx.Err() == nil
		if fails && !failing {
			s.cfg.Log.Warn("cannot watch the lease; still trying", "error", err)
		}
		failing = fails
	}
	return nil
}

// reloadWorld has a standby try the world that it would read on taking over.
func (s *Server) reloadWorld(ctx context.Context) error {
	if m := s.manager.Load(); m != nil {
		return m.Reload(ctx)
	}
	findings, err := manager.Check(ctx, s.cfg.World)
	for _, f := range findings {
		if !f.Warning {
			return errors.New("this standby could not take over with the world as it is: " + f.In(""))
		}
	}
	return err
}
