package zone

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

var (
	errNoTarget    = &Rejection{Reason: events.ReasonNoTarget, Detail: "the player sees no such entity"}
	errUnknownKind = &Rejection{Reason: events.ReasonUnknownEvent, Detail: "this server does not know that kind of event"}
)

// Timing follows an event to its verdict, for Host.Answered.
type Timing struct {
	Arrived time.Duration // since Config.Origin
	Step    bool
}

// Event runs a player's event and sees to its verdict. It is timed from arrived,
// which counts from Config.Origin, unless that is 0.
func (z *Zone) Event(session *Session, in *link.Input, arrived time.Duration) {
	e := &in.Event
	p := z.sessions[session]
	if p == nil {
		Refuse(session, in, events.ReasonStale)
		return
	}
	defer z.workFor(z.workFor(Payer{session, e.Label()}))
	var reply string
	var rejection *Rejection
	z.txn.needs = 0
	switch {
	case e.Generation < p.entered || p.exit != nil:
		rejection = errStale
	case e.Kind == events.KindWalk:
		rejection = z.walk(p, e, in.Silence)
		z.txn.needs = 0 // a step's verdict never waits
	default:
		p.Acted()
		reply, rejection = z.run(p, e)
	}
	verdict := wire.Verdict{Ref: e.Ref, Tick: z.tick(), Accepted: true, Reply: reply}
	if rejection != nil {
		verdict = wire.Verdict{Ref: e.Ref, Tick: z.tick(), Reason: rejection.Reason, Detail: rejection.Detail}
	}
	z.sendVerdict(p, in.Channel, z.txn.needs, verdict, Timing{arrived, e.Kind == events.KindWalk})
	z.runFollowUps()
}

// Refuse rejects an event that no zone will run. It is safe on any goroutine.
func Refuse(session *Session, in *link.Input, reason string) {
	if in.Event.Ref != 0 {
		var batch link.Down
		batch.AddVerdict(session.ID, in.Channel, &wire.Verdict{Ref: in.Event.Ref, Reason: reason})
		session.Gateway.Send(&batch)
	}
}

func (z *Zone) run(p *Player, e *events.Event) (reply string, _ *Rejection) {
	var err error
	z.begin()
	switch e.Kind {
	case events.KindCast:
		reply, err = z.cast(p, e)
	case events.KindTalk:
		err = z.talk(p, e.Text)
	case events.KindInteract:
		reply, err = z.interact(p, e.Target)
	case events.KindAnswer:
		return "", z.answer(p, e)
	case events.KindGame:
		reply, err = z.rules.Event(p, e.Name, e.Args)
	default:
		err = errUnknownKind
	}
	z.txn.sends = z.txn.sends || reply != "" // a held reply takes room, as a notice does
	return reply, z.end(e.Label(), ifRoom, err)
}

// Seen returns the entity with that id if the player sees it, else nil.
func (p *Player) Seen(id events.EntityID) *Entity {
	if e := p.zone.Entity(id); e != nil && p.Sees(e) {
		return e
	}
	return nil
}

func (z *Zone) cast(p *Player, e *events.Event) (string, error) {
	target := p.Seen(e.Target)
	if target == nil && e.Target != 0 {
		return "", errNoTarget
	}
	p.actFor(nil, &wire.Cast{ID: p.ID, Spell: e.Name, Target: e.Target, AtPoint: e.AtPoint, Position: e.Position}, target)
	return z.rules.Cast(p, e, target)
}

// spoken is a Talk whose text the handlers may yet change or swallow. It is
// queued before they run, so that it is heard before any answer of theirs.
type spoken wire.Talk

func (s *spoken) Append(dst []byte) []byte {
	if s.Text == "" {
		return dst
	}
	return (*wire.Talk)(s).Append(dst)
}

func (z *Zone) talk(p *Player, text string) (err error) {
	line := &spoken{ID: p.ID}
	p.act(line)
	if line.Text, err = z.rules.Talk(p, text); err == nil && line.Text != "" {
		z.onApply(func() { z.overhear(p, line.Text) })
	}
	return err
}
