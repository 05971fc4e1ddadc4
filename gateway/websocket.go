package gateway

import (
	"errors"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/websock"
)

func (g wired) Open(carrier websock.Carrier, session uint64, reply login.PlayReply) error {
	owner := g.shards.of(session)
	err := g.carry(carrier, session, func(c *feed.Conn) error { return owner.Open(c, reply) })
	if err != nil {
		owner.End(session, cryptoudp.ReasonOverloaded, "") // nobody has its secret
	}
	return err
}

func (g wired) Resume(carrier websock.Carrier, session uint64, resume login.Resume) error {
	err := g.carry(carrier, session, func(c *feed.Conn) error { return g.shards.of(session).Resume(c, resume) })
	if errors.Is(err, websock.ErrNoSession) {
		g.counts.Add(counters.FeedRefused, 1)
	}
	return err
}

func (g wired) carry(carrier websock.Carrier, session uint64, attach func(*feed.Conn) error) error {
	g.admitting.Lock()
	defer g.admitting.Unlock()
	if g.closing {
		return websock.ErrTryLater
	}
	return g.door.Carry(carrier, session, attach)
}
