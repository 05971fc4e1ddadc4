package zone

import (
	"slices"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// openVerdict is an outcome that a task owes: that of a waiting event, a job or an
// answer. It stays open only while the task has changed nothing, so the task can
// still be refused with nothing to undo.
type openVerdict struct {
	task     *Task
	player   *Player // nil for a job's
	deadline time.Time
	whole    bool // it covers the whole task; an answer's outlasts only a hold or lookup before any change
	stored   bool // giving it adds to the open commit
	listed   bool // in Zone.verdicts
	// give is called once, and then set to nil. It must hold the outcome back until the commit needs is done.
	give func(reply string, rejection *Rejection, needs uint64)
}

var errTooLate = &Rejection{Reason: events.ReasonBusy, Detail: "it waited too long; nothing changed"}

func (v *openVerdict) close(reply string, rejection *Rejection, needs uint64) {
	give := v.give
	v.give = nil
	give(reply, rejection, needs)
}

// verdictOf returns the open verdict of a player's event.
func (z *Zone) verdictOf(p *Player, in *link.Input, arrived time.Duration) *openVerdict {
	ref, channel := in.Event.Ref, in.Channel
	return &openVerdict{player: p, deadline: z.now.Add(MaxEventWait), give: func(reply string, rejection *Rejection, needs uint64) {
		z.sendVerdict(p, channel, needs, z.verdict(ref, reply, rejection), Timing{Arrived: arrived})
	}}
}

func (z *Zone) verdict(ref uint32, reply string, rejection *Rejection) wire.Verdict {
	if rejection != nil {
		return wire.Verdict{Ref: ref, Tick: z.tick(), Reason: rejection.Reason, Detail: rejection.Detail}
	}
	return wire.Verdict{Ref: ref, Tick: z.tick(), Accepted: true, Reply: reply}
}

// keepOpen leaves a verdict with a task that waits.
func (z *Zone) keepOpen(t *Task, v *openVerdict) {
	v.task, t.verdicts = t, append(t.verdicts, v)
	if !v.listed {
		v.listed, z.verdicts = true, append(z.verdicts, v)
	}
}

// endStretch ends a task's transaction, and gives the verdicts that it decides.
func (z *Zone) endStretch(t *Task, done bool, err error) *Rejection {
	verdicts, txn := t.verdicts, &z.txn
	if len(verdicts) == 0 {
		return z.end(t.What, always, err)
	}
	t.verdicts = nil // otherwise, undoing the task's start would reject them as stale
	var reply string
	if done && err == nil && t.Whole {
		reply = t.body.Reply()
		txn.sends = txn.sends || reply != ""
		txn.writes = txn.writes || verdicts[0].stored
	}
	rejection := z.end(t.What, ifRoom, err)
	for _, v := range verdicts {
		switch waits := rejection == nil && !done && !t.ended; {
		case waits && (v.whole || txn.looksUp && !txn.changed):
			z.keepOpen(t, v)
		case v.whole:
			v.close(reply, rejection, txn.needs)
		default:
			v.close("", rejection, txn.needs)
		}
	}
	return rejection
}

// refuseVerdicts gives all of a task's open verdicts as a rejection.
func (t *Task) refuseVerdicts(rejection *Rejection) {
	verdicts := t.verdicts
	t.verdicts = nil
	for _, v := range verdicts {
		v.close("", rejection, 0)
	}
}

// giveUp rejects the open verdicts that pass a test, and stops their tasks before those can change anything.
func (z *Zone) giveUp(rejection *Rejection, test func(*openVerdict) bool) {
	z.verdicts = slices.DeleteFunc(z.verdicts, func(v *openVerdict) bool {
		if v.give != nil && test(v) {
			t := v.task
			if t.refuseVerdicts(rejection); t.Every > 0 || t.Retry {
				t.refused = rejection // it starts afresh when it next wakes
			} else {
				t.end()
			}
		}
		return v.give == nil
	})
}

func (z *Zone) watchVerdicts() {
	z.giveUp(errTooLate, func(v *openVerdict) bool { return !z.now.Before(v.deadline) })
}
