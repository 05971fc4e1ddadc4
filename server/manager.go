package server

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
)

const (
	// maxAway is how long a manager keeps the world without NATS. It then gives way
	// to a standby, which may be on the gateways' side of the break.
	maxAway = 10 * time.Second
	// standbyPause separates a standby's tries for the lease, and the looks at NATS.
	standbyPause = 250 * time.Millisecond
	// maxTakeovers may fail in a row. The first may have met a database that was
	// away; after the last, the world is to blame.
	maxTakeovers = 3
)

// openManager starts the world, and takes the lease if it is given none.
func (s *Server) openManager(ctx context.Context, lease *store.Lease) error {
	cfg := &s.cfg
	m, err := manager.New(ctx, manager.Config{
		World: cfg.World, Store: s.store, Lease: lease, View: cfg.View, Speed: cfg.Speed, MaxInstances: cfg.MaxInstances, Log: cfg.Log,
		ScriptBudget: cfg.ScriptBudget, FeedBudget: cfg.FeedBudget, Services: &cfg.Services,
	})
	s.manager.Store(m)
	return err
}

// manage runs the world whenever this process can have the lease, and stands by
// in between. It waits for the lease until waiting ends, and plays until playing does.
func (s *Server) manage(waiting, playing context.Context) error {
	for failures := 0; ; {
		if m := s.manager.Load(); m != nil {
			failures = 0
			if err := s.lead(playing, m); err != nil {
				return err
			}
		}
		lease := s.standBy(waiting)
		if lease == nil {
			return nil
		}
		err := s.openManager(waiting, lease)
		if err == nil {
			continue
		}
		if lease.Release(); waiting.Err() != nil || errors.Is(err, store.ErrLeaseLost) {
			continue
		}
		if failures++; failures == maxTakeovers {
			return err
		}
		s.cfg.Log.Error("cannot take over the world; trying again", "error", err)
	}
}

// lead runs the world for the gateways until ctx ends, the lease is lost or NATS stays away.
func (s *Server) lead(ctx context.Context, m *manager.Manager) error {
	defer s.manager.Store(nil)
	hub, err := s.node.Host(m.LeaseID(), m.Connect)
	if err != nil {
		m.Close()
		return err
	}
	defer hub.Close() // after Run, whose last verdicts it carries
	s.cfg.Log.Info("running the world")

	ctx, stepDown := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stepDown()
	watching.Go(func() {
		for pause.For(ctx, standbyPause) {
			if s.node.Away() > maxAway {
				s.cfg.Log.Warn("giving up the world, since no gateway can reach it without NATS", "after", maxAway.String())
				stepDown()
			}
		}
	})
	switch err := m.Run(ctx); {
	case errors.Is(err, store.ErrFilesGone):
		return err
	case err != nil:
		s.cfg.Log.Warn("another manager took over while this one was frozen or cut off; nothing confirmed is lost")
	}
	return nil
}

func (s *Server) reloadWorld(ctx context.Context) error {
	if m := s.manager.Load(); m != nil {
		return m.Reload(ctx)
	}
	return s.tryWorld(ctx)
}
