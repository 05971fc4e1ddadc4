package server

import (
	"context"
	"fmt"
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
	defer s.store.Close()
	// The login stops first, so that nobody comes in unwarned. The gateway stops
	// last, to deliver the last verdicts.
	parts, serving := errgroup.WithContext(ctx)
	playing, stopPlaying := context.WithCancel(context.WithoutCancel(ctx))
	delivering, stopDelivering := context.WithCancel(context.WithoutCancel(ctx))
	parts.Go(func() error { return s.login.Run(serving) })
	parts.Go(func() error {
		defer stopPlaying()
		<-serving.Done()
		s.stopping.Store(true)
		if ctx.Err() == nil { // a part has failed, so there is no play to go on with
			return nil
		}
		return s.warnPlayers()
	})
	parts.Go(func() error {
		defer stopDelivering()
		return s.manager.Run(playing)
	})
	parts.Go(func() error { return s.gateway.Run(delivering) })
	parts.Go(func() error { return s.admin.Run(delivering) })
	parts.Go(func() error {
		s.certificate.Watch(serving, s.cfg.Log)
		return nil
	})
	return parts.Wait()
}

// warnPlayers announces the stop, and lets play go on until it is due.
func (s *Server) warnPlayers() error {
	players, warning := s.gateway.Stats().Sessions, s.cfg.StopWarning
	if players == 0 || warning == 0 {
		return nil
	}
	s.cfg.Log.Info("warning the players before stopping", "players", players, "for", warning.String())
	if err := s.manager.Announce("The server is restarting in " + spoken(warning) + "."); err != nil {
		return err
	}
	for due := time.Now().Add(warning); time.Now().Before(due) && s.gateway.Stats().Sessions > 0; {
		time.Sleep(min(emptyPoll, time.Until(due)))
	}
	return nil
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

// Alive returns an error if a zone has stopped ticking, which only a restart
// would mend. A zone that waits for the database to come back counts as alive.
func (s *Server) Alive() error { return s.manager.Stats().Stalled(time.Now()) }
