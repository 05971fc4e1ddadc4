package zone

import (
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// outbox holds what must not be known outside before its commit is done.
type outbox struct {
	lane    lane    // the zone's own: publications and queries
	waiting []*lane // those with something held
	held    int
	bytes   int
	outlets []*outlet
	timed   []Timing // of the verdicts that the next Flush sends
}

// lane is a queue of things to send, such as one player's verdicts and notices. It keeps their order: an item
// that needs no commit still waits behind those that do, unless the database has stalled.
type lane []heldItem

type heldItem struct {
	needs uint64
	bytes int
	send  func()
}

// outlet gathers what goes to one gateway.
type outlet struct {
	gateway  Gateway
	sessions int       // players who are here, or have not yet Departed
	replies  link.Down // sent by Flush
	views    link.Down // sent by the tick
}

// mayPass reports whether something that needs a commit can go out right now.
func (z *Zone) mayPass(l *lane, needs uint64) bool {
	return needs <= z.ledger.committed && (len(*l) == 0 || z.stalled())
}

// afterCommit calls send once the given commit is done.
func (z *Zone) afterCommit(l *lane, needs uint64, bytes int, send func()) {
	if z.mayPass(l, needs) {
		send()
		return
	}
	o := &z.outbox
	if len(*l) == 0 {
		o.waiting = append(o.waiting, l)
	}
	*l = append(*l, heldItem{needs, bytes, send})
	o.held++
	o.bytes += bytes
}

// release sends what no longer has to wait.
func (z *Zone) release() {
	o := &z.outbox
	overtake := z.stalled()
	o.waiting = slices.DeleteFunc(o.waiting, func(l *lane) bool {
		kept := (*l)[:0]
		for _, item := range *l {
			if item.needs > z.ledger.committed || len(kept) > 0 && !overtake {
				kept = append(kept, item)
				continue
			}
			o.held--
			o.bytes -= item.bytes
			item.send()
		}
		clear((*l)[len(kept):])
		if *l = kept; len(kept) == 0 {
			*l = nil
		}
		return len(kept) == 0
	})
}

// sendVerdict answers an event once the given commit is done.
func (z *Zone) sendVerdict(p *Player, channel uint8, needs uint64, v wire.Verdict, timing Timing) {
	if v.Ref == 0 {
		return
	}
	if needs <= z.ledger.committed && channel != events.ChannelOrdered || z.mayPass(&p.lane, needs) {
		z.addVerdict(p, channel, &v, timing)
		return
	}
	held := v
	z.afterCommit(&p.lane, needs, len(v.Reply), func() { z.addVerdict(p, channel, &held, timing) })
}

func (z *Zone) addVerdict(p *Player, channel uint8, v *wire.Verdict, timing Timing) {
	p.outlet.replies.AddVerdict(p.session.ID, channel, v)
	if timing.Arrived != 0 {
		z.outbox.timed = append(z.outbox.timed, timing)
	}
}

// Flush sends the verdicts and placements so far.
func (z *Zone) Flush() {
	for _, o := range z.outbox.outlets {
		o.flush()
	}
	if timed := z.outbox.timed; len(timed) > 0 {
		z.host.Answered(timed)
		z.outbox.timed = timed[:0]
	}
}

func (o *outlet) flush() {
	if !o.replies.Empty() {
		o.gateway.Send(&o.replies)
		o.replies.Reset()
	}
}

func (z *Zone) openOutlet(g Gateway) *outlet {
	outlets := &z.outbox.outlets
	*outlets = slices.DeleteFunc(*outlets, func(o *outlet) bool { return o.sessions == 0 && o.gateway != g })
	i := slices.IndexFunc(*outlets, func(o *outlet) bool { return o.gateway == g })
	if i < 0 {
		i = len(*outlets)
		*outlets = append(*outlets, &outlet{gateway: g})
	}
	(*outlets)[i].sessions++
	return (*outlets)[i]
}
