package server

import (
	"context"
	"fmt"
	"time"
)

const (
	// maxStopWarning bounds a time in which nobody can log in.
	maxStopWarning = 10 * time.Minute
	// emptyPoll is how soon a warning ends once the last player has left.
	emptyPoll = 100 * time.Millisecond
)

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
