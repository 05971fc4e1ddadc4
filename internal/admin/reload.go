package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/superserver/superserver/internal/oversee"
)

// Reloaded is the answer to a reload that succeeded.
type Reloaded struct {
	Warnings []string `json:"warnings,omitempty"` // of changes that it did not use
}

// reload covers the active manager and every gateway.
func (s *Server) reload(_ oversee.World, r *http.Request) (Reloaded, error) {
	err := s.cfg.Reload(r.Context())
	if s.cfg.Node != nil {
		for _, reply := range askGateways(r.Context(), s, reloadPath, s.reloadForManager, struct{}{}) {
			if reply.err != nil {
				err = errors.Join(err, fmt.Errorf("the gateway %s: %w", reply.gateway, reply.err))
			}
		}
	}
	return s.reloaded(r, err)
}

func (s *Server) reloadForManager(ctx context.Context, _ struct{}) (struct{}, error) {
	return struct{}{}, s.cfg.Reload(ctx)
}

// reloadHere covers this process alone, as its service's reload should.
func (s *Server) reloadHere(r *http.Request) (Reloaded, error) {
	return s.reloaded(r, s.cfg.Reload(r.Context()))
}

func (s *Server) reloaded(r *http.Request, err error) (Reloaded, error) {
	if err != nil {
		s.cfg.Log.Error("an operator's reload failed; what failed stays as it was", "error", err, "from", r.RemoteAddr)
		return Reloaded{}, &refusal{http.StatusUnprocessableEntity, "reload_failed", strings.ReplaceAll(err.Error(), "\n", "; ")}
	}
	s.cfg.Log.Info("an operator reloaded the scripts and the certificate", "from", r.RemoteAddr)
	return Reloaded{s.worldStats().MapWarnings()}, nil
}
