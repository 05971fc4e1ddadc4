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

// Event runs a player's event and sends its verdict. arrived is when it came, counted from
// Config.Origin, or 0 if it is not being timed. If Event returns a Command, there is no verdict
// yet: the caller must run that command in the event's place.
func (z *Zone) Event(session *Session, in *link.Input, arrived time.Duration) *Command {
	e := &in.Event
	p := z.sessions[session]
	if p == nil {
		Refuse(session, in, events.ReasonStale)
		return nil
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
	case e.Kind == events.KindAnswer:
		p.Acted()
		z.answer(p, e, z.verdictOf(p, in, arrived))
		z.runFollowUps()
		return nil
	default:
		p.Acted()
		if reply, rejection = z.run(p, e); rejection != nil && rejection.Command != nil {
			return rejection.Command
		}
	}
	z.sendVerdict(p, in.Channel, z.txn.needs, z.verdict(e.Ref, reply, rejection), Timing{arrived, e.Kind == events.KindWalk})
	z.runFollowUps()
	return nil
}

// WaitingEvent is Event for an event with waits = true, whose handler is a task. If the task still waits at the
// deadline, the event is rejected as busy. decided is called once the verdict is known.
func (z *Zone) WaitingEvent(session *Session, in *link.Input, arrived time.Duration, deadline time.Time, decided func()) {
	e, p := &in.Event, z.sessions[session]
	if p == nil {
		Refuse(session, in, events.ReasonStale)
		decided()
		return
	}
	defer z.workFor(z.workFor(Payer{session, e.Label()}))
	v := z.verdictOf(p, in, arrived)
	send := v.give
	v.whole, v.deadline, v.give = true, deadline, func(reply string, rejection *Rejection, needs uint64) {
		send(reply, rejection, needs)
		decided()
	}
	switch {
	case e.Generation < p.entered || p.exit != nil:
		v.close("", errStale, 0)
	case !z.now.Before(deadline):
		v.close("", errTooLate, 0)
	default:
		p.Acted()
		z.startEvent(p, e, v)
		z.runFollowUps()
	}
}

func (z *Zone) startEvent(p *Player, e *events.Event, v *openVerdict) {
	var t *Task
	z.begin()
	body, err := z.rules.WaitingEvent(p, e.Name, e.Args)
	if err == nil {
		t, err = z.newTask(TaskConfig{What: e.Label(), Owner: &p.Entity, Whole: true})
	}
	if err != nil {
		v.close("", z.end(e.Label(), always, err), 0)
		return
	}
	t.body, t.verdicts = body, []*openVerdict{v}
	done, err := z.resume(t, nil)
	z.finishStretch(t, done, err)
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

// Changed reports whether the open transaction has changed anything.
func (z *Zone) Changed() bool { return z.txn.changed }

func (z *Zone) talk(p *Player, text string) (err error) {
	line := &spoken{ID: p.ID}
	p.act(line)
	if line.Text, err = z.rules.Talk(p, text); err == nil && line.Text != "" {
		z.onApply(func() { z.overhear(p, line.Text) })
	}
	return err
}
