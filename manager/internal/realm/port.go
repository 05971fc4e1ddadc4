package realm

import (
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
}

// Connect returns the port of a gateway, which gets its batches through Send.
func (r *Realm) Connect(gateway zone.Gateway) *Port {
	return &Port{realm: r, gateway: gateway, sessions: map[link.Session]*session{}}
}

// Receive takes a gateway's batch. It never blocks.
func (p *Port) Receive(batch *link.Up) {
	r := p.realm
	r.lock()
	defer r.unlock()
	for i := range batch.Inputs {
		in := &batch.Inputs[i]
		v := p.sessions[in.Session]
		switch {
		case v == nil && in.Kind == link.Join:
			r.join(p, in)
		case v == nil:
		case in.Kind == link.Event:
			r.route(v, in)
		case in.Kind == link.Resync && v.runner != nil: // otherwise a snapshot is on its way
			v.runner.post(item{kind: resyncItem, session: v})
		case in.Kind == link.Leave:
			r.end(v, 0, "")
		}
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

func (r *Realm) route(v *session, in *link.Input) {
	reason := events.ReasonStale
	if v.runner != nil && !v.ended {
		it := item{kind: eventItem, session: v, input: *in, arrived: r.arrival(&in.Event), bytes: len(in.Event.Args) + len(in.Event.Text)}
		if it.received = it.arrived; it.arrived == 0 && in.Event.Kind != events.KindWalk {
			it.received = r.clock().Sub(r.origin)
		}
		if v.runner.offer(&it) {
			return
		}
		reason = events.ReasonBusy
		r.counters.busy.Add(1)
	}
	refused := *in
	r.afterUnlock(func() { zone.Refuse(&v.Session, &refused, reason) })
}
