package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/bench/load"
	"github.com/superserver/superserver/internal/bench/relay"
)

// sweepInterval is how often the players' timers are looked at.
const sweepInterval = 10 * time.Millisecond

// crowd is load.Players for the real protocol.
type crowd struct {
	server   *target
	scenario scenario
	counters *load.Counters
	router   router

	arrivals    chan arrival
	stopJoining context.CancelFunc
	joining     sync.WaitGroup

	sockets   *load.Sockets
	shared    map[socketKey]*load.Socket
	players   []*player
	bySession map[cryptoudp.Session]*player
	entities  []entity // by id
	swept     time.Time
	message   []byte
	part      []byte

	placed    int
	lost      int  // sessions that ended
	foreign   bool // the world is not the benchmark's, so nobody could be placed
	populated bool
	acting    bool // all are in place, and have begun
	err       error
	traffic   mark
}

// socketKey names a UDP socket, which load.PlayersPerSocket of one gateway's players share.
type socketKey struct {
	gateway netip.AddrPort
	index   int
}

// entity is what the crowd knows of an id.
type entity struct {
	player  int32 // its number plus one, or 0
	viewers int32
}

func newCrowd(ctx context.Context, server *target, s scenario, counters *load.Counters, players int) (*crowd, error) {
	sockets, err := load.NewSockets()
	if err != nil {
		return nil, err
	}
	c := &crowd{
		server: server, scenario: s, counters: counters, arrivals: make(chan arrival, players), sockets: sockets,
		shared: map[socketKey]*load.Socket{}, players: make([]*player, players), bySession: map[cryptoudp.Session]*player{},
	}
	if delay := server.cfg.RoundTrip / 2; delay > 0 {
		c.router.relay, c.router.known = relay.New(1, relay.Conditions{Delay: delay}), map[string]string{}
	}
	ctx, c.stopJoining = context.WithCancel(ctx)
	var taken atomic.Int64
	for range joiners {
		c.joining.Go(func() {
			for ctx.Err() == nil {
				number := int(taken.Add(1)) - 1
				if number >= players {
					return
				}
				a, err := c.join(ctx, number)
				a.number, a.err = number, err
				c.arrivals <- a
			}
		})
	}
	return c, nil
}

func (c *crowd) close() {
	c.stopJoining()
	c.joining.Wait()
	for range len(c.arrivals) {
		(<-c.arrivals).close()
	}
	for _, p := range c.players {
		if p != nil && p.web != nil {
			p.web.close()
		}
	}
	for _, p := range c.bySession {
		p.peer.DisconnectNow(time.Now(), cryptoudp.ReasonLogoff, "")
		p.flush(time.Now())
	}
	c.sockets.Close()
	if c.router.relay != nil {
		c.router.relay.Close()
	}
}

func (c *crowd) fail(err error) {
	if errors.Is(err, syscall.EMFILE) {
		err = fmt.Errorf("%w: each player needs a socket, so raise `ulimit -n`", err)
	}
	c.err = cmp.Or(c.err, err)
}

func (c *crowd) Poll() (more bool) {
	for range len(c.arrivals) {
		c.fail(c.admit(<-c.arrivals))
	}
	more = c.sockets.Poll()
	if now := time.Now(); now.Sub(c.swept) >= sweepInterval {
		c.swept = now
		for _, p := range c.players {
			if p != nil && p.web == nil && !p.ended && !p.due.After(now) {
				p.flush(now)
			}
		}
	}
	return more
}

func (c *crowd) admit(a arrival) (err error) {
	if a.err != nil {
		a.close()
		return a.err
	}
	p := newPlayer(c, a.number, a.cipher)
	if p.web = a.web; p.web != nil {
		c.players[a.number] = p
		return p.web.play(p)
	}
	if _, err = c.sockets.Add(a.feed, p.readFeed); err != nil {
		return err
	}
	if p.socket, err = c.socketFor(a); err != nil {
		return err
	}
	if p.peer, err = cryptoudp.NewPeer(a.peer, time.Now()); err != nil {
		return err
	}
	p.path.Remote = a.peer.Remote
	c.players[a.number], c.bySession[a.peer.Session] = p, p
	p.flush(time.Now())
	return nil
}

func (c *crowd) socketFor(a arrival) (*load.Socket, error) {
	key := socketKey{a.peer.Remote, a.number / len(c.server.doors) / load.PlayersPerSocket}
	if c.shared[key] == nil {
		conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(a.peer.Remote))
		if err == nil {
			c.shared[key], err = c.sockets.Add(conn, c.readDatagram)
		}
		if err != nil {
			return nil, err
		}
	}
	return c.shared[key], nil
}

func (c *crowd) readDatagram(datagram []byte) {
	session, _ := cryptoudp.SessionOf(datagram) // a damaged one is nobody's
	if p := c.bySession[session]; p != nil {
		now := c.counters.Stamp()
		if p.peer.Receive(now, p.path, datagram, p.deliver) == nil {
			if p.due = p.peer.Deadline(); !p.due.After(now) {
				p.flush(now)
			}
		}
	}
}

func (c *crowd) entity(id events.EntityID) *entity {
	if grow := int(id) + 1 - len(c.entities); grow > 0 {
		c.entities = append(c.entities, make([]entity, grow)...)
	}
	return &c.entities[id]
}

// Ready counts a placed player once the last placement has reached their whole group.
func (c *crowd) Ready() (int, error) {
	if c.lost > 0 {
		c.fail(errors.New("a session ended before the run began; the server's log may say why"))
	}
	if c.placed < len(c.players) || c.foreign || c.scenario.zones > 0 { // ids, and so viewers, are those of one zone
		return c.placed, c.err
	}
	ready, group := 0, c.scenario.group
	for number := range c.players {
		if int(c.entity(c.players[number].id).viewers) == min(group, len(c.players)-number/group*group)-1 {
			ready++
		}
	}
	return ready, c.err
}

func (c *crowd) Viewers(number int) int {
	if c.sampled() {
		return c.watchersOf(number)
	}
	return int(c.entity(c.players[number].id).viewers)
}

func (c *crowd) Act(number int, act uint8, dx, dy float64) {
	p := c.players[number]
	c.acting = true
	e := events.Event{Kind: events.KindGame, Ref: refAct + uint32(act), Name: c.scenario.purchase}
	if e.Name == "" {
		// Every viewer gets the facing, so it carries the step's number.
		e.Kind, e.Position = events.KindWalk, events.Position{X: p.home.X + dx, Y: p.home.Y + dy, Facing: float64(act) * 360 / 256}
	}
	p.send(e)
}

func (c *crowd) populate(kind string, count int) {
	c.players[0].send(events.Event{
		Kind: events.KindGame, Ref: refPopulate, Name: "bench_populate", Args: fmt.Sprintf(`{"kind":%q,"count":%d}`, kind, count),
	})
}

// mark is the feeds' traffic so far.
type mark struct {
	at                          time.Time
	moves, moveBytes, feedBytes int
	decodedBytes                int // of feedBytes
}

func (c *crowd) mark() mark {
	c.traffic.at = time.Now()
	return c.traffic
}
