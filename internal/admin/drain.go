package admin

import (
	"net/http"
	"time"
)

const (
	// defaultDrain lets the other gateways take a full one's logins at an easy pace.
	defaultDrain = 10 * time.Second
	maxDrain     = time.Hour
)

type drainOrder struct {
	Over float64 `json:"over_seconds"`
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
	order := drainOrder{defaultDrain.Seconds()}
	if r.ContentLength != 0 {
		if err := readJSON(r, &order, `{"over_seconds": 30}`); err != nil {
			return drained{}, err
		}
	}
	if order.Over < 0 || order.Over > maxDrain.Seconds() {
		return drained{}, badRequest("a drain takes between no time and an hour")
	}
	over := time.Duration(order.Over * float64(time.Second))
	s.cfg.Log.Info("an operator is draining the gateway", "over", over.String(), "from", r.RemoteAddr)
	players, err := s.cfg.Drain(r.Context(), over)
	return drained{players}, err
}

func (s *Server) resume(r *http.Request) (struct{}, error) {
	if s.cfg.Resume == nil {
		return struct{}{}, errNoGateway
	}
	s.cfg.Resume()
	s.cfg.Log.Info("an operator opened the gateway again", "from", r.RemoteAddr)
	return struct{}{}, nil
}
