package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

const (
	// pingTimeout keeps a probe's answer inside the prober's own timeout.
	pingTimeout = 2 * time.Second
	// stuckCommit is far beyond the largest commit on a database that works.
	stuckCommit = 5 * time.Second
)

// probe gives its status to anyone, since a load balancer may send any Host,
// and its reason only to those who may read the metrics.
func (s *Server) probe(check func(context.Context) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch err := check(r.Context()); {
		case err == nil:
			fmt.Fprintln(w, "ok")
		case s.mayWatch(r):
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		default:
			http.Error(w, "unavailable", http.StatusServiceUnavailable)
		}
	}
}

// database fails when the database does not answer or takes no commits.
func (s *Server) database(ctx context.Context, stats oversee.WorldStats) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	switch err := s.cfg.Store.Ping(ctx); {
	case errors.Is(err, store.ErrFilesGone):
		return store.ErrFilesGone
	case err != nil:
		return errors.New("the database does not answer")
	}
	// A database that is locked, full or read-only still answers a read.
	for _, zone := range stats.Zones {
		if zone.CommitWait > stuckCommit {
			return fmt.Errorf("the database has not taken a commit of the zone %q for %s", zone.Name, zone.CommitWait.Round(time.Second))
		}
	}
	return nil
}

// worldStats is empty in a process that does not run the world.
func (s *Server) worldStats() oversee.WorldStats {
	if m := s.cfg.Manager(); m != nil {
		return m.Stats()
	}
	return oversee.WorldStats{}
}

// ready fails when a new player could not get in, or a standby could not take over.
func (s *Server) ready(ctx context.Context) error {
	if err := s.cfg.Closed(); err != nil {
		return err
	}
	stats := s.worldStats()
	return s.readyGiven(s.database(ctx, stats), stats)
}

// readyGiven is ready for a caller who has asked the database already.
func (s *Server) readyGiven(database error, stats oversee.WorldStats) error {
	return cmp.Or(s.cfg.Closed(), database, stats.Stalled(time.Now()), stats.Overloaded())
}
