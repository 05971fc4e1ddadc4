package server

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// maxStopWarning bounds a time in which nobody can log in.
	maxStopWarning = 10 * time.Minute
	// emptyPoll is how soon a warning ends once the last player has left.
	emptyPoll = 100 * time.Millisecond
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
	if s.cfg.Role == RoleManager {
		return parts.Wait()
	}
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

func (s *Server) runGateway(ctx context.Context) error {
	if s.uplink != nil {
		var linking sync.WaitGroup
		defer linking.Wait()
		defer s.uplink.Close()
		linking.Go(s.uplink.Run)
	}
	return s.gateway.Run(ctx)
}

// warnPlayers announces the stop, and lets play go on until it is due. A gateway
// has nothing to announce, since its players go on at another.
func (s *Server) warnPlayers(ctx context.Context) error {
	players, warning, m := s.players(), s.cfg.StopWarning, s.manager.Load()
	if players == 0 || warning == 0 || m == nil && s.gateway == nil {
		return nil
	}
	if m == nil {
		s.cfg.Log.Info("sending the players to other gateways before stopping", "players", players, "over", warning.String())
		_, _ = s.drain(ctx, warning) // whoever stays is closed with the gateway
		return nil
	}
	s.cfg.Log.Info("warning the players before stopping", "players", players, "for", warning.String())
	if err := m.Oversee().Announce("The server is restarting in " + spoken(warning) + "."); err != nil {
		return err
	}
	for due := time.Now().Add(warning); time.Now().Before(due) && s.players() > 0; {
		time.Sleep(min(emptyPoll, time.Until(due)))
	}
	return nil
}

func (s *Server) players() int {
	if s.gateway != nil {
		return s.gateway.Stats().Sessions
	}
	if m := s.manager.Load(); m != nil {
		return len(m.Oversee().Residents())
	}
	return 0
}

func spoken(d time.Duration) string {
	switch {
	case d < 2*time.Second:
		return "a moment"
	case d >= 2*time.Minute && d%time.Minute == 0:
		return fmt.Sprintf("%d minutes", d/time.Minute)
	}
	return fmt.Sprintf("%d seconds", d/time.Second)
}
