package server

import (
	"context"
	"errors"
	"time"

	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
)

// holderGrace is half the lease's length. An outage that cut every connection
// to the database makes a live manager look dead until it has renewed.
const holderGrace = 4 * time.Second

// standBy returns the lease once it has it, or nil when ctx ends. Without NATS it leaves the lease to others.
func (s *Server) standBy(ctx context.Context) *store.Lease {
	if ctx.Err() == nil {
		s.cfg.Log.Info("standing by")
	}
	for failing := false; pause.For(ctx, standbyPause); {
		if failing && !s.giveHolderTime(ctx) || s.node.Away() > 0 {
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

// giveHolderTime reports whether the database answers again, and if so first waits for holderGrace.
func (s *Server) giveHolderTime(ctx context.Context) bool {
	return s.store.Ping(ctx) == nil && pause.For(ctx, holderGrace)
}

// startAsStandby logs which process runs the world, and any reason that this one could not take over.
func (s *Server) startAsStandby(ctx context.Context) {
	if holder, err := s.store.Holder(ctx); err == nil {
		s.cfg.Log.Info("another process runs the world", "host", holder.Host, "pid", holder.PID)
	}
	if err := s.tryWorld(ctx); err != nil && ctx.Err() == nil {
		s.cfg.Log.Error("mend this standby's world before it is needed", "error", err)
	}
}

// tryWorld starts, on a database in memory, the world that a standby would read on taking over.
func (s *Server) tryWorld(ctx context.Context) error {
	findings, _, err := manager.Inspect(ctx, s.cfg.World, manager.CheckConfig{ScriptBudget: s.cfg.ScriptBudget})
	for _, f := range findings {
		if !f.Warning {
			return errors.New("this standby could not take over with the world as it is: " + f.In(""))
		}
	}
	return err
}
