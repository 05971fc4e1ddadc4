// Package linktest is the contract of a link, as tests that every kind must pass.
package linktest

import (
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/link"
)

// patience is how long a failing test waits.
const patience = time.Minute

// Open returns the two ends of a new link, on which nobody listens yet.
type Open func(*testing.T) (link.GatewayEnd, link.ManagerEnd)

// Contract runs each test on a link of its own.
func Contract(t *testing.T, open Open) {
	for name, test := range map[string]func(*testing.T, link.GatewayEnd, link.ManagerEnd){
		"BatchesArriveWholeAndInOrderThoughTheSenderReusesThem": wholeAndInOrder,
		"ABatchOfMegabytesArrivesAsOne":                         large,
		"AReceiverMaySend":                                      receiverSends,
		"SendersSideBySideEachKeepTheirOrder":                   sideBySide,
		"WhatAGatewaySentBeforeCloseArrives":                    gatewayCloses,
		"WhatAManagerSentBeforeCloseArrives":                    managerCloses,
	} {
		t.Run(name, func(t *testing.T) {
			gateway, manager := open(t)
			defer gateway.Close()
			test(t, gateway, manager)
		})
	}
}

// Next returns what comes next from a channel, and fails a test that waits in vain.
func Next[T any](t *testing.T, from <-chan T) (next T) {
	t.Helper()
	select {
	case next = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return next
}

// listen has room for every batch of a test, since a receiver must not block.
func listen[Out, In, T any](end link.End[Out, In], keep func(*In) T) <-chan T {
	heard := make(chan T, 4096)
	end.Listen(func(batch *In) { heard <- keep(batch) })
	return heard
}

func leave(session link.Session) *link.Up {
	return &link.Up{Inputs: []link.Input{{Kind: link.Leave, Session: session}}}
}

func closed(session link.Session) *link.Down {
	return &link.Down{Closed: []link.Closed{{Session: session}}}
}

func whoLeaves(up *link.Up) link.Session     { return up.Inputs[0].Session }
func whoCloses(down *link.Down) link.Session { return down.Closed[0].Session }

func wholeAndInOrder(t *testing.T, gateway link.GatewayEnd, manager link.ManagerEnd) {
	ups, downs := listen(manager, DescribeUp), listen(gateway, DescribeDown)
	random := rand.New(rand.NewPCG(1, 2))
	var sent [][2]string
	for range 300 {
		up, down := RandomUp(random), RandomDown(random)
		sent = append(sent, [2]string{DescribeUp(up), DescribeDown(down)})
		gateway.Send(up)
		manager.Send(down)
		clear(up.Inputs)
		clear(down.Data)
		clear(down.Ranges)
		down.Reset()
	}
	for i, want := range sent {
		if got := [2]string{Next(t, ups), Next(t, downs)}; got != want {
			t.Fatalf("batch %d is\n%s\nwant\n%s", i, got, want)
		}
	}
	if err := errors.Join(gateway.Err(), manager.Err()); err != nil {
		t.Error(err)
	}
}

func large(t *testing.T, gateway link.GatewayEnd, manager link.ManagerEnd) {
	listen(manager, DescribeUp)
	downs := listen(gateway, DescribeDown)
	const size = 3 << 20
	down := link.Down{Data: make([]byte, size), Ranges: []link.Range{{End: size}}, Views: []link.View{{Session: 1, End: 1}}}
	_, _ = rand.NewChaCha8([32]byte{}).Read(down.Data) // never fails
	manager.Send(&down)
	manager.Send(closed(1))
	if Next(t, downs) != DescribeDown(&down) || Next(t, downs) != DescribeDown(closed(1)) {
		t.Error("the large batch, or the one after it, has changed")
	}
}

func receiverSends(t *testing.T, gateway link.GatewayEnd, manager link.ManagerEnd) {
	answers := listen(gateway, whoCloses)
	manager.Listen(func(up *link.Up) { manager.Send(closed(whoLeaves(up))) })
	for session := link.Session(1); session <= 3; session++ {
		if gateway.Send(leave(session)); Next(t, answers) != session {
			t.Fatalf("session %d got another's answer", session)
		}
	}
}

func sideBySide(t *testing.T, gateway link.GatewayEnd, manager link.ManagerEnd) {
	const senders, each = 4, 500
	listen(manager, whoLeaves)
	heard := listen(gateway, whoCloses)
	var sending sync.WaitGroup
	defer sending.Wait()
	for sender := range link.Session(senders) {
		sending.Go(func() {
			for n := range link.Session(each) {
				manager.Send(closed((n+1)*senders + sender))
			}
		})
	}
	var last [senders]link.Session
	for range senders * each {
		session := Next(t, heard)
		if last[session%senders]++; session/senders != last[session%senders] {
			t.Fatalf("sender %d's batch %d came in place of %d", session%senders, session/senders, last[session%senders])
		}
	}
}

func gatewayCloses(t *testing.T, gateway link.GatewayEnd, manager link.ManagerEnd) {
	closing(t, gateway, manager, leave, whoLeaves, closed(1))
}

func managerCloses(t *testing.T, gateway link.GatewayEnd, manager link.ManagerEnd) {
	closing(t, manager, gateway, closed, whoCloses, leave(1))
}

func closing[Out, In any](t *testing.T, closer link.End[Out, In], other link.End[In, Out], batch func(link.Session) *Out, who func(*Out) link.Session, back *In) {
	const before = 200
	heard := listen(other, who)
	closer.Listen(func(*In) { t.Error("a batch came back over a broken link") })
	for session := range link.Session(before) {
		closer.Send(batch(session + 1))
	}
	closer.Close()
	closer.Close()
	closer.Send(batch(before + 1))
	Next(t, closer.Done())
	Next(t, other.Done())
	other.Send(back)
	if len(heard) != before {
		t.Errorf("%d batches had arrived when the link broke, of %d sent before Close", len(heard), before)
	}
	if !errors.Is(closer.Err(), link.ErrClosed) || !errors.Is(other.Err(), link.ErrClosed) {
		t.Errorf("the ends say %v and %v", closer.Err(), other.Err())
	}
}
