package client

import (
	"math"
	"testing"
)

func TestRefsWrapPastZeroWhichWouldGetNoVerdict(t *testing.T) {
	c := &Client{gate: &gate{}, mirror: newMirror(0, false), open: map[uint32]*Ticket{}, lastRef: math.MaxUint32 - 1}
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
