package zone

import (
	"errors"
	"fmt"

	"github.com/superserver/superserver/events"
)

// transaction makes one handler, or one stretch of a task, atomic. A change that the script
// can read back is made at once, and leaves an undo. A change that others would notice is an
// effect, and is put off until the transaction applies.
type transaction struct {
	open    bool
	undos   []func()
	effects []func()
	bytes   int
	needs   uint64 // the newest commit that it wrote to or read from
	writes  bool   // it adds to the open commit
	sends   bool   // it has notices, publications or a reply, which wait for needs
	cause   cause
	inArea  bool // it is an area's handler

	changed  bool // the script in progress has asked for a change
	looksUp  bool // it ends in a wait for shared objects or a Lookup
	notified int  // the members of the groups that it notifies

	followUps []func() // handlers that earlier transactions set off
}

// admission says whether a full backlog refuses a transaction.
type admission bool

const (
	ifRoom admission = false
	always admission = true // for what cannot be tried again later, and has a bound of its own
)

// Atomically runs fn as a transaction that is not any player's event.
func (z *Zone) Atomically(what string, fn func() error) {
	z.transact(what, always, fn)
	z.runFollowUps()
}

// transact runs fn as a transaction whose outcome nobody waits for.
func (z *Zone) transact(what string, admit admission, fn func() error) {
	z.begin()
	if z.end(what, admit, fn()) == errBusy { // end has already reported any script error
		z.host.Dropped(what)
	}
}

func (z *Zone) begin() {
	t := &z.txn
	t.open, t.bytes, t.needs, t.writes, t.sends = true, 0, 0, false, false
	t.cause, t.inArea = cause{}, false
	t.changed, t.looksUp, t.notified = false, false, 0
}

// end applies the transaction or, given an error, undoes it. z.txn.needs then
// tells which commit its outcome must wait for.
func (z *Zone) end(what string, admit admission, err error) *Rejection {
	t := &z.txn
	t.open = false
	z.holding.turn++
	var rejection *Rejection
	if err != nil {
		rejection = z.rejection(what, err)
	}
	if admit == ifRoom && z.addsToBacklog() && z.backlogFull() && rejection == nil {
		rejection, t.needs = errBusy, 0
	}
	if rejection == nil {
		if t.writes {
			t.needs = z.ledger.open.number
		}
		for _, effect := range t.effects {
			effect()
		}
	} else {
		for i := len(t.undos) - 1; i >= 0; i-- {
			t.undos[i]()
		}
	}
	t.undos, t.effects = emptied(t.undos), emptied(t.effects)
	return rejection
}

// addsToBacklog reports whether the transaction leaves more than a bare verdict
// waiting for the database. The gateway bounds each session's open verdicts.
func (z *Zone) addsToBacklog() bool {
	return z.txn.writes || z.txn.sends && z.txn.needs > z.ledger.committed
}

func (z *Zone) rejection(what string, err error) *Rejection {
	if rejection, ok := errors.AsType[*Rejection](err); ok {
		return rejection
	}
	z.host.Failed(what, err)
	return &Rejection{Reason: events.ReasonScriptError, cause: err}
}

// emptied returns a list with no items, and with its memory unless that is large.
func emptied[T any](list []T) []T {
	if cap(list) > 4096 && len(list) < cap(list)/16 {
		return nil
	}
	clear(list)
	return list[:0]
}

var errLoading = errors.New(`the world cannot be changed while scripts load, since a reload would do it again; move this into on("start")`)

// charge marks the transaction as changed, and counts the change's bytes against its limits.
func (z *Zone) charge(bytes int) error {
	z.txn.changed = true
	return z.makeRoom(bytes)
}

// makeRoom is charge without the mark, for a wait, which is not a change.
func (z *Zone) makeRoom(bytes int) error {
	t := &z.txn
	t.bytes += bytes
	switch {
	case !t.open:
		return errLoading
	case len(t.undos)+len(t.effects) >= maxChanges:
		return fmt.Errorf("too many changes in one handler (the limit is %d)", maxChanges)
	case t.bytes > maxChangeBytes:
		return fmt.Errorf("one handler stored or sent more than %d MiB", maxChangeBytes>>20)
	}
	return nil
}

func (z *Zone) onUndo(undo func()) { z.txn.undos = append(z.txn.undos, undo) }

func (z *Zone) onApply(effect func()) { z.txn.effects = append(z.txn.effects, effect) }

// followUp runs fn once the current transaction, and its verdict, are done.
func (z *Zone) followUp(fn func()) { z.txn.followUps = append(z.txn.followUps, fn) }

// runFollowUps runs the handlers that earlier transactions set off.
func (z *Zone) runFollowUps() {
	for round := 0; round < maxFollowUpRounds && len(z.txn.followUps) > 0; round++ {
		due := z.txn.followUps
		z.txn.followUps = nil
		for _, fn := range due {
			fn()
		}
	}
}
