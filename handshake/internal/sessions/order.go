// Package sessions puts logins and changes to accounts in one order, so that a
// change ends exactly the sessions that were granted without knowing of it.
//
// Changes are numbered in the order of their commits, and a login reads its
// account's last number together with its credentials. No clock is involved.
// An [Order] owns this state, and any goroutine may use it.
package sessions

import (
	"context"
	"errors"
	"sync/atomic"
)

// remembered is how many changes may pass during one login before it must start again.
const remembered = 1024

// ErrStale means that the account changed after the login read it.
var ErrStale = errors.New("the account changed during the login")

// Order runs one admission or ending at a time.
type Order struct {
	lock    chan struct{} // a channel, so that waiting can be given up
	applied atomic.Uint64

	recent []change          // the latest applied, oldest first
	lost   uint64            // the last change to have left recent
	ahead  map[uint64]uint64 // by account: a change that its session already reflects, and that Apply has yet to see
}

type change struct{ number, account uint64 }

// New returns an Order for a server that has no sessions, given the last change so far.
func New(last uint64) *Order {
	o := &Order{lock: make(chan struct{}, 1), ahead: map[uint64]uint64{}}
	o.applied.Store(last)
	return o
}

// Applied returns the number of the last change applied.
func (o *Order) Applied() uint64 { return o.applied.Load() }

// Admit calls admit unless the login is out of date. began is what Applied returned before
// the login read its account, and known is the account's last change as the login read it.
func (o *Order) Admit(ctx context.Context, account, began, known uint64, admit func() error) error {
	select {
	case o.lock <- struct{}{}:
		defer func() { <-o.lock }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if began < o.lost || known < o.ahead[account] {
		return ErrStale
	}
	for i := len(o.recent) - 1; i >= 0 && o.recent[i].number > began; i-- {
		if c := o.recent[i]; c.account == account && c.number > known {
			return ErrStale
		}
	}
	if err := admit(); err != nil {
		return err
	}
	if known > o.Applied() {
		o.ahead[account] = known
	}
	return nil
}

// Apply takes the next change, and calls end unless the account's session was
// granted after it.
func (o *Order) Apply(number, account uint64, end func()) {
	o.lock <- struct{}{}
	defer func() { <-o.lock }()
	if o.ahead[account] < number {
		end()
	}
	if o.ahead[account] <= number {
		delete(o.ahead, account)
	}
	if len(o.recent) == remembered {
		o.lost, o.recent = o.recent[0].number, o.recent[1:]
	}
	o.recent = append(o.recent, change{number, account})
	o.applied.Store(number)
}
