package client

import (
	"errors"
	"math"
	"testing"
)

func TestRefsWrapPastZeroWhichWouldGetNoVerdict(t *testing.T) {
	c := &Client{gate: &gate{}, mirror: newMirror(0, false, false), open: map[uint32]*Ticket{}, lastRef: math.MaxUint32 - 1}
	if _, err := c.begin(grant{session: 1, key: [16]byte{1}}); err != nil {
		t.Fatal(err)
	}
	c.mirror.welcomed = true
	for _, want := range []uint32{math.MaxUint32, 1, 2} {
		if ticket, err := c.Talk("hi"); err != nil || ticket == nil || ticket.Ref() != want {
			t.Fatalf("got %+v and %v, want ref %d", ticket, err, want)
		}
	}
}

func TestAnEventThatCannotBeSentIsErrBadEvent(t *testing.T) {
	c := &Client{mirror: newMirror(0, false, false)}
	second := func(_ *Ticket, err error) error { return err }
	for what, err := range map[string]error{
		"no text":           second(c.Talk("")),
		"no such choice":    second(c.Answer(1, -1)),
		"args of no JSON":   second(c.Send("buy", math.NaN())),
		"a built-in's name": second(c.Send("walk", nil)),
		"a reserved name":   c.SendOnly("$prompt", nil),
		"a goal of no size": c.WalkToward(math.NaN(), 0),
	} {
		if !errors.Is(err, ErrBadEvent) {
			t.Errorf("%s: %v", what, err)
		}
	}
}
