package admin

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const (
	// defaultDrain lets the other gateways take a full one's logins at an easy pace.
	defaultDrain = 10 * time.Second
	maxDrain     = time.Hour
)

type drainOrder struct {
	Over  float64 `json:"over_seconds"`
	Force bool    `json:"force,omitempty"` // even if the players have nowhere to go
}

type drained struct {
	Players int `json:"players"`
}

var errNoGateway = wrongRole("only a cluster's gateway can be drained or resumed: give that gateway's own admin port")

// drain answers once the gateway is empty.
func (s *Server) drain(r *http.Request) (drained, error) {
	if s.cfg.Drain == nil {
		return drained{}, errNoGateway
	}
	order := drainOrder{Over: defaultDrain.Seconds()}
	if r.ContentLength != 0 {
		if err := readJSON(r, &order, `{"over_seconds": 30}`); err != nil {
			return drained{}, err
		}
	}
	if order.Over < 0 || order.Over > maxDrain.Seconds() {
		return drained{}, badRequest("a drain takes between no time and an hour")
	}
	if err := s.shut(r.Context(), order.Force); err != nil {
		return drained{}, err
	}
	over := time.Duration(order.Over * float64(time.Second))
	s.cfg.Log.Info("an operator is draining the gateway", "over", over.String(), "force", order.Force, "from", r.RemoteAddr)
	players, err := s.cfg.Drain(r.Context(), over)
	return drained{players}, err
}

// shut stops the gateway's logins, unless that leaves players nowhere to go. It
// shuts before it looks, so that two gateways drained at once cannot count on each other.
func (s *Server) shut(ctx context.Context, force bool) error {
	s.shutting.Lock()
	defer s.shutting.Unlock()
	already := s.cfg.Shut()
	if force || already && s.cfg.Gateway.Stats().Sessions == 0 {
		return nil
	}
	err := s.anyGatewayOpen(ctx)
	if err != nil && !already {
		s.cfg.Resume()
	}
	return err
}

func (s *Server) anyGatewayOpen(ctx context.Context) error {
	const insist = `insist with --force ("force": true)`
	world, err := s.askWorld(ctx)
	if err != nil {
		return fmt.Errorf("cannot tell whether another gateway takes logins (%w): try again, or %s", err, insist)
	}
	if !slices.ContainsFunc(world.Gateways, func(g Gateway) bool { return g.Problem == "" }) {
		return &refusal{http.StatusConflict, "last_gateway", "no other gateway takes logins, so nobody could play: start or resume one first, or " + insist}
	}
	return nil
}

func (s *Server) resume(r *http.Request) (struct{}, error) {
	if s.cfg.Resume == nil {
		return struct{}{}, errNoGateway
	}
	s.cfg.Resume()
	s.cfg.Log.Info("an operator opened the gateway again", "from", r.RemoteAddr)
	return struct{}{}, nil
}
