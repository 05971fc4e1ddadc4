package zone

import (
	"errors"

	"github.com/superserver/superserver/manager/internal/callout"
)

// CallResult wakes the task that called a service.
type CallResult struct {
	callout.Response
	Service string
	Err     error
}

// ErrCallWrites is the error of a waiting event that asks a service for more than a GET.
var ErrCallWrites = errors.New("a waiting event can only GET, since its rejection could not undo any other request; schedule a job for it")

// Call makes the running task wait for a request to a service, which leaves after all that the
// zone has written so far is committed. Neither a shutdown nor the end of an instance waits for it.
func (z *Zone) Call(r callout.Request) error {
	if t := z.scheduler.running; !r.Reads() && t != nil && t.Whole && !t.job {
		return ErrCallWrites
	}
	if err := z.makeRoom(r.Size()); err != nil {
		return err
	}
	return z.await(func(t *Task) {
		z.afterCommit(&z.outbox.lane, max(z.ledger.newest(), z.txn.needs), r.Size(), func() {
			z.host.Call(r, func(result CallResult) { t.wakeWithRead(result) })
		})
	})
}
