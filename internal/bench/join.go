package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// joiners is how many players log in at once.
const joiners = 8

// arrival is a player who has logged in and attached a feed, or failed to.
type arrival struct {
	number int
	peer   cryptoudp.Config
	feed   net.Conn
	cipher *wire.FeedCipher
	web    *webSocket // in place of the three above
	err    error
}

// close frees an arrival who will not play.
func (a arrival) close() {
	if a.feed != nil {
		a.feed.Close()
	}
	if a.web != nil {
		a.web.close()
	}
}

// router gives the address to use for one of the server's, through a relay if there is one.
type router struct {
	relay *relay.Relay
	mu    sync.Mutex
	known map[string]string
}

func (r *router) route(network, address string) (_ string, err error) {
	if r.relay == nil {
		return address, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known[network+address] == "" {
		forward := r.relay.TCP
		if network == "udp" {
			forward = r.relay.UDP
		}
		r.known[network+address], err = forward(address)
	}
	return r.known[network+address], err
}

func (c *crowd) join(ctx context.Context, number int) (a arrival, err error) {
	if c.server.cfg.Transport == WebSocket {
		return c.joinByWebSocket(ctx, number)
	}
	reply, err := c.server.logIn(ctx, number)
	if err != nil {
		return a, err
	}
	session, err := strconv.ParseUint(reply.Session, 16, 64)
	if err != nil || len(reply.Key) != len(a.peer.Key) {
		return a, fmt.Errorf("%s does not answer as a SuperServer does", c.server.doors[0].login)
	}
	a.peer = cryptoudp.Config{Session: cryptoudp.Session(session), Key: cryptoudp.Key(reply.Key), Role: cryptoudp.Client}
	if a.peer.Remote, err = c.eventsAddress(reply.Events); err != nil {
		return a, err
	}
	address, err := c.router.route("tcp", reply.Feed)
	if err != nil {
		return a, err
	}
	if a.feed, err = (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", address); err != nil {
		return a, err
	}
	a.cipher, err = attach(a.feed, session, a.peer.Key)
	return a, err
}

func (c *crowd) eventsAddress(address string) (netip.AddrPort, error) {
	address, err := c.router.route("udp", address)
	if err != nil {
		return netip.AddrPort{}, err
	}
	resolved, err := net.ResolveUDPAddr("udp", address)
	return resolved.AddrPort(), err
}

func attach(feed net.Conn, session uint64, key [16]byte) (*wire.FeedCipher, error) {
	hello := wire.AppendHello(nil, [16]byte{}) // for its length
	_ = feed.SetDeadline(time.Now().Add(10 * time.Second))
	if _, err := io.ReadFull(feed, hello); err != nil {
		return nil, fmt.Errorf("the feed sent no HELLO: %w", err)
	}
	var random [16]byte
	_, _ = rand.Read(random[:]) // it never fails
	cipher, frame, err := wire.Attach(hello, session, key, random, 0)
	if err == nil {
		_, err = feed.Write(frame)
	}
	_ = feed.SetDeadline(time.Time{})
	return cipher, err
}
