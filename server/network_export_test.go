package server

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// RunWithLoginUntil is Run without the admin port, and with a login that stops
// when its own context ends.
func (s *Server) RunWithLoginUntil(ctx, login context.Context) error {
	defer s.Close()
	var parts errgroup.Group
	delivering, stopDelivering := context.WithCancel(context.WithoutCancel(ctx))
	parts.Go(func() error { return s.login.Run(login) })
	parts.Go(func() error {
		defer stopDelivering()
		return s.manager.Load().Run(ctx)
	})
	parts.Go(func() error { return s.gateway.Run(delivering) })
	return parts.Wait()
}
