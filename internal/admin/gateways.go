package admin

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

// gatewayTimeout is how long the manager waits for a gateway, before it answers without.
const gatewayTimeout = 2 * time.Second

// The routes that only a cluster's processes reach.
const (
	worldPath    = "/world"
	mapsPath     = "/world/maps"
	artPath      = "/world/art"
	inWorldPath  = "/world/has"
	gatewayPath  = "/gateway/status"
	sessionsPath = "/gateway/sessions"
	endPath      = "/gateway/end"
	reloadPath   = "/gateway/reload"
)

func (s *Server) insideRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	if s.cfg.Gateway != nil {
		mux.Handle(gatewayPath, forManager(s.gateway))
		mux.Handle(sessionsPath, forManager(s.sessions))
		mux.Handle(endPath, forManager(s.end))
		mux.Handle(reloadPath, forManager(s.reloadForManager))
		return mux
	}
	mux.Handle(worldPath, inWorld(s, s.world))
	mux.Handle(mapsPath, forGateway(s, listMaps))
	mux.Handle(artPath, forGateway(s, oversee.World.Art))
	mux.Handle(inWorldPath, forGateway(s, oversee.World.InWorld))
	for pattern, route := range s.worldRoutes() {
		mux.Handle(pattern, route)
	}
	return mux
}

// forManager makes a route of a function that askGateways calls.
func forManager[In, Out any](route func(context.Context, In) (Out, error)) http.Handler {
	return answer(func(r *http.Request) (none Out, err error) {
		var in In
		if err := readJSON(r, &in, "{}"); err != nil {
			return none, err
		}
		return route(r.Context(), in)
	})
}

type reply[T any] struct {
	gateway string // empty in a whole server
	value   T
	err     error
}

// askGateways calls a function in every gateway: here, or by its path in each of a cluster's.
func askGateways[In, Out any](ctx context.Context, s *Server, path string, here func(context.Context, In) (Out, error), in In) []reply[Out] {
	if s.cfg.Node == nil {
		value, err := here(ctx, in)
		return []reply[Out]{{"", value, err}}
	}
	ctx, cancel := context.WithTimeout(ctx, gatewayTimeout)
	defer cancel()
	gateways := s.cfg.Node.Gateways()
	replies := make([]reply[Out], len(gateways))
	var asking sync.WaitGroup
	for i, g := range gateways {
		asking.Go(func() {
			value, err := call[Out](ctx, g.Ask, path, in)
			replies[i] = reply[Out]{g.Name, value, err}
		})
	}
	asking.Wait()
	return replies
}
