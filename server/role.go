package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
)

// Role is the part that a process plays.
type Role string

// The roles. Gateways and managers share a database, and are joined by NATS.
const (
	RoleAll     Role = ""        // the whole server, with no NATS
	RoleGateway Role = "gateway" // the login, the events and the feed
	RoleManager Role = "manager" // the zones and their Lua; all managers but one stand by
)

func (c *Config) checkRole() error {
	switch c.Role {
	case RoleAll:
		if c.NATS != "" {
			return errors.New("a whole server uses no NATS: give it the role of gateway or manager, or leave NATS out")
		}
		return nil
	case RoleGateway, RoleManager:
	default:
		return fmt.Errorf("%q is no role: choose %q or %q, or none for the whole server", c.Role, RoleGateway, RoleManager)
	}
	if err := cluster.CheckURL(c.NATS); err != nil {
		return err
	}
	if c.Database == "" {
		return errors.New("gateways and managers share one database: give each the same --database mysql://user:password@host/name, or on one machine the same sqlite:PATH")
	}
	return nil
}

// joinNATS names the process by its host and a port, which no other there has.
func (s *Server) joinNATS() (err error) {
	host, _ := os.Hostname()
	s.node, err = cluster.Connect(cluster.Config{
		URL: s.cfg.NATS, CAFile: s.cfg.NATSCA, Build: s.cfg.Version, Holder: s.store.Holder, Log: s.cfg.Log,
		Name:   fmt.Sprintf("%s:%d", cmp.Or(host, "localhost"), addrPort(cmp.Or(s.addrs.Login, s.addrs.Admin)).Port()),
		Answer: func(ctx context.Context, question []byte) []byte { return s.admin.Answer(ctx, question) },
	})
	return err
}

func (s *Server) openRole(ctx context.Context) error {
	if s.cfg.Role == RoleAll {
		if err := s.openManager(ctx, nil); err != nil {
			return err
		}
		gatewayEnd, managerEnd := link.Pair()
		s.manager.Load().Connect(managerEnd)
		return s.openGateway(gatewayEnd)
	}
	if err := s.joinNATS(); err != nil {
		return err
	}
	if s.cfg.Role == RoleGateway {
		s.uplink = s.node.Uplink()
		return s.openGateway(s.uplink)
	}
	if err := s.openManager(ctx, nil); !errors.Is(err, store.ErrHeld) {
		return err
	}
	s.startAsStandby(ctx)
	return nil
}
