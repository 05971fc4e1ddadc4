package server

import (
	"context"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/web"
)

// openSite makes the playable page, if there is a port for it.
func (s *Server) openSite() error {
	cfg := &s.cfg
	if cfg.Listeners.Web == nil {
		return nil
	}
	site, err := web.New(web.Config{
		Listener: cfg.Listeners.Web, TrustedProxies: cfg.TrustedProxies, World: artSource{s}, Log: cfg.Log,
		Offer: web.Offer{Registration: !cfg.CloseRegistration, Guests: cfg.Guests && !cfg.CloseRegistration, MaxCharacters: max(cfg.MaxCharacters, 1)},
	})
	if err == nil {
		s.site = site
	}
	return err
}

// artSource reaches the manager the way that the admin port does, which is made after the page.
type artSource struct{ server *Server }

func (a artSource) Maps(ctx context.Context) (oversee.Maps, error) { return a.server.admin.Maps(ctx) }

func (a artSource) Art(ctx context.Context, name string) (oversee.Art, error) {
	return a.server.admin.Art(ctx, name)
}
