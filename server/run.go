package server

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Run serves until ctx ends. It then takes no more logins, warns the players,
// closes every session as a restart, saves, frees everything and returns nil.
// A silent database holds it up for about 12 seconds. Call it once.
func (s *Server) Run(ctx context.Context) error {
	defer s.disconnect()
	// The login stops first, so that nobody comes in unwarned. The gateway stops
	// last, to deliver the last verdicts.
	parts, serving := errgroup.WithContext(ctx)
	playing, stopPlaying := context.WithCancel(context.WithoutCancel(ctx))
	delivering, stopDelivering := context.WithCancel(context.WithoutCancel(ctx))
	parts.Go(func() error {
		defer stopPlaying()
		<-serving.Done()
		s.stopping.Store(true)
		if ctx.Err() == nil { // a part has failed, so there is no play to go on with
			return nil
		}
		return s.warnPlayers(playing)
	})
	parts.Go(func() error {
		defer stopDelivering()
		return s.runWorld(serving, playing)
	})
	parts.Go(func() error { return s.admin.Run(delivering) })
	parts.Go(func() error { return s.store.Watch(serving) })
	if s.cfg.Role == RoleManager {
		return parts.Wait()
	}
	defer s.jsonSockets.Wait()
	parts.Go(func() error { return s.login.Run(serving) })
	parts.Go(func() error { return s.runGateway(delivering) })
	parts.Go(func() error {
		s.certificate.Watch(serving, s.cfg.Log)
		return nil
	})
	return parts.Wait()
}

func (s *Server) runWorld(serving, playing context.Context) error {
	switch s.cfg.Role {
	case RoleGateway:
		<-playing.Done()
		return nil
	case RoleManager:
		return s.manage(serving, playing)
	default:
		return s.manager.Load().Run(playing)
	}
}
