package admin

import (
	"context"
	"net/http"

	"github.com/superserver/superserver/internal/oversee"
)

// Maps lists the world's maps for the playable page, wherever the manager is.
func (s *Server) Maps(ctx context.Context) (oversee.Maps, error) {
	return askWorld(ctx, s, mapsPath, listMaps, struct{}{})
}

// Art returns how a map looks, wherever the manager is.
func (s *Server) Art(ctx context.Context, name string) (oversee.Art, error) {
	return askWorld(ctx, s, artPath, oversee.World.Art, name)
}

// InWorld reports whether a character is in the world, wherever the manager is.
func (s *Server) InWorld(ctx context.Context, character uint64) (bool, error) {
	return askWorld(ctx, s, inWorldPath, oversee.World.InWorld, character)
}

func listMaps(world oversee.World, _ struct{}) oversee.Maps { return world.Maps() }

// askWorld calls a function of the world: here, or by its path in a cluster's manager.
func askWorld[In, Out any](ctx context.Context, s *Server, path string, here func(oversee.World, In) Out, in In) (Out, error) {
	if world := s.cfg.Manager(); world != nil {
		return here(world, in), nil
	}
	return call[Out](ctx, s.cfg.Node.AskManager, path, in)
}

// forGateway makes a route of a function that askWorld calls.
func forGateway[In, Out any](s *Server, route func(oversee.World, In) Out) http.Handler {
	return inWorld(s, func(world oversee.World, r *http.Request) (none Out, err error) {
		var in In
		if err := readJSON(r, &in, "{}"); err != nil {
			return none, err
		}
		return route(world, in), nil
	})
}
