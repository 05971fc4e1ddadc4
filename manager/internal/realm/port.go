package realm

import (
	"sync"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/manager/internal/zone"
)

// Port is one gateway's way into the realm.
type Port struct {
	realm    *Realm
	gateway  zone.Gateway
	sessions map[link.Session]*session
	gone     bool
	routes   [routeStripes]routes
}

// routes is one stripe of the table from sessions to their zones. It lists only sessions
// that are in a zone and not leaving. An event needs only this lock, so a gateway's shards
// wait neither for each other nor for the directory.
type routes struct {
	mu sync.Mutex
	to map[link.Session]route
	_  [48]byte // fills a cache line
}

type route struct {
	session *session
	runner  *runner
}

// reroute is called, under the directory's lock, when a session has moved or ended.
func (v *session) reroute() {
	routes := &v.port.routes[v.ID%routeStripes]
	routes.mu.Lock()
	defer routes.mu.Unlock()
	if v.runner == nil || v.ended {
		delete(routes.to, v.ID)
		return
	}
	if routes.to == nil {
		routes.to = map[link.Session]route{}
	}
	routes.to[v.ID] = route{v, v.runner}
}

// Connect returns the port of a gateway, which gets its batches through Send.
func (r *Realm) Connect(gateway zone.Gateway) *Port {
	return &Port{realm: r, gateway: gateway, sessions: map[link.Session]*session{}}
}

// Receive takes a gateway's batch. It never blocks.
func (p *Port) Receive(batch *link.Up) {
	for i := range batch.Inputs {
		if in := &batch.Inputs[i]; in.Kind != link.Event || !p.pass(in) {
			p.direct(in)
		}
	}
}

// pass puts an event in its zone's queue, or refuses it if that is full.
// It does neither, and reports false, while the player is in no zone.
func (p *Port) pass(in *link.Input) bool {
	r, routes := p.realm, &p.routes[in.Session%routeStripes]
	it := item{kind: eventItem, input: *in, arrived: r.arrival(&in.Event), bytes: len(in.Event.Args) + len(in.Event.Text)}
	if it.received = it.arrived; it.arrived == 0 && in.Event.Kind != events.KindWalk {
		it.received = r.clock().Sub(r.origin)
	}
	routes.mu.Lock()
	to, ok := routes.to[in.Session]
	it.session = to.session
	full := ok && !to.runner.offer(&it)
	routes.mu.Unlock()
	if full {
		r.counters.busy.Add(1)
		zone.Refuse(&to.session.Session, in, events.ReasonBusy)
	}
	return ok
}

// direct deals with any other input, under the directory's lock.
func (p *Port) direct(in *link.Input) {
	r := p.realm
	r.lock()
	defer r.unlock()
	switch v := p.sessions[in.Session]; {
	case v == nil && in.Kind == link.Join:
		r.join(p, in)
	case v == nil:
	case in.Kind == link.Event:
		// A zone can welcome a player just before the directory adds their route, which it does
		// under its lock. We have now waited for that lock, so the event gets a second try.
		event := *in
		r.afterUnlock(func() {
			if !p.pass(&event) {
				zone.Refuse(&v.Session, &event, events.ReasonStale)
			}
		})
	case in.Kind == link.Resync && v.runner != nil: // otherwise a snapshot is on its way
		v.runner.post(item{kind: resyncItem, session: v})
	case in.Kind == link.Carries:
		v.Carries.Store(in.Bytes)
	case in.Kind == link.Leave:
		r.end(v, 0, "")
	}
}

// Close takes out all the players of a gateway that is gone.
func (p *Port) Close() {
	r := p.realm
	r.lock()
	defer r.unlock()
	p.gone = true
	for _, v := range p.sessions {
		r.end(v, cryptoudp.ReasonRestart, "")
	}
}
