package cryptoudp

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func (n *network) bothEnded() bool {
	return n.client.State() == Disconnected && n.server.State() == Disconnected
}

func TestReasonsHaveTheProtocolsWords(t *testing.T) {
	var got []string
	for _, r := range []Reason{1, 2, 3, 4, 5, 127, 128, 129, 130, 200} {
		got = append(got, fmt.Sprint(r, ":", r.LoginAgain()))
	}
	want := "logoff:false replaced:false kicked:false banned:false protocol_error:false reason_127:false " +
		"timeout:true restart:true overloaded:true reason_200:true"
	if strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestDisconnectDeliversEverythingFirst(t *testing.T) {
	n := connected(t)
	n.loss = 0.3
	for c := range uint8(3) {
		n.send(n.server, c, 9000)
	}
	n.server.Disconnect(n.time(), ReasonKicked, strings.Repeat("é", 200))
	if err := n.server.Send(0, nil); !errors.Is(err, ErrClosed) || n.server.State() != Disconnecting {
		t.Errorf("Send while %v: %v", n.server.State(), err)
	}
	n.within(9*time.Second, "both end", n.bothEnded)
	if s := n.client.Stats(); !n.delivered() || s.Reason != ReasonKicked || s.Text != strings.Repeat("é", 127) || !s.ClosedByPeer {
		t.Errorf("delivered: %v, %+v", n.delivered(), s)
	}
}

func TestDisconnectGivesUpAtTheTimeout(t *testing.T) {
	n := connected(t)
	n.drop = func(f *flight) bool { return f.has(partMessage) }
	n.send(n.client, 1, 500)
	n.client.Disconnect(n.time(), ReasonLogoff, "")
	if n.run(defaultTimeout - ms); n.client.State() != Disconnecting {
		t.Fatalf("gave up early")
	}
	n.within(100*ms, "both end", n.bothEnded)
	if s := n.client.Stats(); s.Abandoned != 1 || s.Unacked != 0 || n.server.Stats().Reason != ReasonLogoff || !n.client.Finished(n.time()) {
		t.Errorf("%+v", s)
	}
}

func TestDisconnectNowFromDeliverStopsDelivery(t *testing.T) {
	n := connected(t)
	n.server.onMessage = func(uint8, []byte) {
		n.send(n.server, 0, 10)
		n.server.DisconnectNow(n.time(), ReasonBanned, "bad \xff byte")
	}
	n.send(n.client, 0, 10)
	n.send(n.client, 0, 10)
	n.within(2*n.delay, "both end", n.bothEnded)
	if s := n.client.Stats(); len(n.server.got[0]) != 1 || len(n.client.got[0]) != 0 || s.Abandoned != 2 || s.Text != "bad \uFFFD byte" {
		t.Errorf("server got %d, client %d: %+v", len(n.server.got[0]), len(n.client.got[0]), s)
	}
}

func TestSilenceEndsBothSides(t *testing.T) {
	n := connected(t)
	n.client.blocked, n.server.blocked = true, true
	for _, e := range []*end{n.server, n.client} {
		n.within(defaultTimeout, "it ends", func() bool { return e.State() == Disconnected })
		if s := e.Stats(); s.Reason != ReasonTimeout || n.time().Sub(s.LastHeard) != defaultTimeout {
			t.Errorf("at %v: %+v", n.time(), s)
		}
	}
}

func TestClosedServerAnswersForThirtySeconds(t *testing.T) {
	s := newScript(t)
	s.DisconnectNow(s.time(), ReasonReplaced, strings.Repeat("x", 255))
	s.flush()
	s.now = 30*time.Second - ms
	for address, text := range map[Path]int{{Remote: clientAddr}: 255, {Remote: otherAddr}: 0} {
		s.from = address
		s.mustSend(message(0, 0, "late"))
		out := s.flush()
		if len(out) != 1 || out[0].path != address || out[0].parts[0].reason != ReasonReplaced || len(out[0].parts[0].data) != text {
			t.Errorf("%v got %+v", address, out)
		}
	}
	if s.mustSend(part{typ: partClose, reason: ReasonLogoff}); len(s.flush()) > 0 || len(s.got) > 0 {
		t.Errorf("CLOSE was answered, or a late message delivered: %q", s.got)
	}
	if s.Finished(s.time()) || !s.Finished(s.Deadline()) || s.Deadline().Sub(testEpoch) != 30*time.Second {
		t.Errorf("finishes at %v", s.Deadline().Sub(testEpoch))
	}
	s.now += ms
	if err := s.send(part{typ: partPing}); !errors.Is(err, ErrClosed) || len(s.flush()) > 0 {
		t.Errorf("after 30 s: %v", err)
	}
}

func TestCloseTakesTheTunnelWhenUDPHasJustFailed(t *testing.T) {
	n := connected(t)
	n.setTunnel(true)
	n.server.blocked = true
	n.server.DisconnectNow(n.time(), ReasonReplaced, "")
	n.within(n.tunnelDelay, "both end", n.bothEnded)
}

func TestSessionEndsBeforeACounterWraps(t *testing.T) {
	for name, start := range map[string]func(from, to *end){
		"packet numbers": func(from, _ *end) { from.nextPacket = drainPacket - 20 },
		"ordered ids":    func(from, to *end) { from.channels[0].out.nextID, to.channels[0].in.next = lastID-20, lastID-20 },
		"unordered ids":  func(from, to *end) { from.channels[2].out.nextID, to.channels[2].in.next = lastID-20, lastID-20 },
		"unreliable ids": func(from, _ *end) { from.channels[3].out.nextID = lastID - 20 },
	} {
		for side := range 2 {
			n := connected(t)
			n.loss = 0.2
			e := n.ends()[side]
			start(e, n.other(e))
			for i := 0; e.State() == Connected && i < 1000; i++ {
				n.send(e, uint8(i%4), 200)
				n.run(10 * ms)
			}
			n.within(9*time.Second, name+": both end", n.bothEnded)
			if s := n.other(e).Stats(); !n.delivered() || !s.Reason.LoginAgain() {
				t.Errorf("%s: delivered: %v, %+v", name, n.delivered(), s)
			}
		}
	}
}

func TestLastPacketNumberIsUsedOnce(t *testing.T) {
	s := newScript(t)
	if err := s.Send(0, nil); err != nil {
		t.Fatal(err)
	}
	s.nextPacket = lastPacket - 2
	closes := 0
	for range 10 {
		s.mustSend(part{typ: partPing})
		for _, f := range s.flush() {
			if closes++; f.parts[0].reason != ReasonRestart {
				t.Errorf("sent %+v", f.parts)
			}
		}
	}
	if closes != 3 {
		t.Errorf("sent %d packets with 3 numbers left", closes)
	}
}
