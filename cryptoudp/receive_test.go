package cryptoudp

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func mendCRC(d []byte) []byte {
	return binary.BigEndian.AppendUint32(d[:len(d)-crcSize], crc32.ChecksumIEEE(d[:len(d)-crcSize]))
}

func TestBadDatagramsChangeNothingAndGetNoAnswer(t *testing.T) {
	s := newScript(t)
	old := s.datagram(s.body(message(0, 0, "old")))
	s.number = 2000
	seen := s.datagram(s.body())
	if err := s.receive(seen); err != nil {
		t.Fatal(err)
	}
	good := s.datagram(s.body(message(0, 0, "good")))
	flip := func(i int) []byte {
		d := slices.Clone(good)
		d[i] ^= 0x40
		return d
	}
	stats, deadline := s.Stats(), s.Deadline()
	s.now, s.from = time.Second, Path{Remote: otherAddr}
	for i, c := range []struct {
		datagram []byte
		want     error
	}{
		{nil, ErrLength}, {good[:41], ErrLength}, {make([]byte, 1201), ErrLength},
		{flip(0), ErrVersion}, {flip(20), ErrCRC}, {mendCRC(flip(3)), ErrSession},
		{seen, ErrReplay}, {old, ErrReplay}, {mendCRC(flip(9)), ErrTag}, {mendCRC(flip(20)), ErrTag},
		{s.open.seal(make([]byte, headerSize+ackSize), s.session, 3000), ErrTag}, // the server's own, reflected
	} {
		if err := s.receive(c.datagram); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
	if s.Stats() != stats || !s.Deadline().Equal(deadline) || len(s.flush()) > 0 {
		t.Errorf("the Peer changed or answered: %+v", s.Stats())
	}
	if err := s.receive(good); err != nil || !slices.Equal(s.got, []string{"good"}) {
		t.Errorf("the genuine datagram gave %q, %v", s.got, err)
	}
}

func TestMalformedBodyClosesBeforeAnyOfItIsUsed(t *testing.T) {
	encode := func(p part) []byte { return p.append(nil) }
	for name, tail := range map[string][]byte{
		"type 0":              {0},
		"type 7":              {7},
		"short header":        {2, 0, 0},
		"short message":       encode(message(0, 1, "abc"))[:9],
		"short token":         {5, 1, 2},
		"missing channel":     encode(message(4, 0, "")),
		"id past the last":    encode(message(3, math.MaxUint32, "")),
		"count 0":             encode(fragment(0, 1, 0, 0, "a")),
		"index past count":    encode(fragment(0, 1, 2, 2, "a")),
		"too many fragments":  encode(fragment(0, 1, 0, 257, "a")),
		"close text not UTF8": {4, 1, 1, 0xff},
		"ack of the future":   nil,
	} {
		s := newScript(t)
		if tail == nil {
			s.ack.highest = s.nextPacket
		}
		err := s.receive(s.datagram(append(s.body(message(0, 0, "first")), tail...)))
		out := s.flush()
		if !errors.Is(err, ErrMalformed) || len(s.got) > 0 || len(out) != 1 || out[0].parts[0].reason != ReasonProtocolError {
			t.Errorf("%s: error %v, delivered %q, answer %+v", name, err, s.got, out)
		}
	}
}

func TestContradictoryOrOversizedFragmentsClose(t *testing.T) {
	for channel := range uint8(4) {
		for _, second := range []part{fragment(channel, 0, 1, 4, "b"), message(channel, 0, "b")} {
			s := newScript(t)
			if err := s.send(fragment(channel, 0, 0, 3, "a"), second); !errors.Is(err, ErrMalformed) {
				t.Errorf("channel %d, two counts: %v", channel, err)
			}
		}
		s := newScript(t)
		for i := range uint16(32) {
			s.mustSend(fragment(channel, 0, i, 40, strings.Repeat("x", 1024)))
		}
		if err := s.send(fragment(channel, 0, 32, 40, "x")); !errors.Is(err, ErrMalformed) || s.State() != Disconnected {
			t.Errorf("channel %d, a byte over 32 KiB: %v", channel, err)
		}
	}
}

func TestEachKindKeepsItsPromise(t *testing.T) {
	for channel, want := range map[uint8]string{0: "zero one two", 2: "two zero one", 3: "two"} {
		s := newScript(t)
		s.mustSend(fragment(channel, 1, 2, 3, "e"), fragment(channel, 1, 0, 3, "on"))
		s.mustSend(message(channel, 2, "two"), message(channel, 2, "two"), message(channel, 0, "zero"))
		s.mustSend(fragment(channel, 1, 0, 3, "on"), fragment(channel, 1, 1, 3, ""), message(channel, 0, "zero"))
		if got := strings.Join(s.got, " "); got != want {
			t.Errorf("channel %d delivered %q, want %q", channel, got, want)
		}
	}
}

func TestSenderThatIgnoresTheWindowIsNotStoredOrAcked(t *testing.T) {
	for name, c := range map[string]struct {
		part func(i uint32) part
		fit  uint32
	}{
		"ids":    {func(i uint32) part { return message(0, i+1, "x") }, 255},
		"bytes":  {func(i uint32) part { return message(0, i+1, strings.Repeat("x", 1024)) }, 96},
		"pieces": {func(i uint32) part { return fragment(2, i/200, uint16(i%200), 256, "") }, 1024},
	} {
		s := newScript(t)
		for i := range c.fit {
			s.mustSend(c.part(i))
		}
		stored := s.number - 1
		for i := range uint32(50) {
			if err := s.send(c.part(c.fit + i)); !errors.Is(err, ErrWindow) {
				t.Fatalf("%s: got %v", name, err)
			}
		}
		if out := s.flush(); out[len(out)-1].ack.highest != stored {
			t.Errorf("%s: acked %d, stored %d", name, out[len(out)-1].ack.highest, stored)
		}
		s.mustSend(message(0, 0, "the oldest always has room"))
	}
}

func TestAckCoversThirtyThreePacketsAndTellsItsAge(t *testing.T) {
	s := newScript(t)
	for _, s.number = range []uint32{100, 99, 97, 68, 67} {
		s.mustSend(message(3, 0, ""))
	}
	s.now = 19 * ms
	if got, want := s.flush()[0].ack, (ack{100, 1<<31 | 0b101, 19}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if held := s.acks.at(time.Second).held; held != 255 {
		t.Errorf("held for a second is %d", held)
	}
}

func TestAcksLeaveWhenTheProtocolSays(t *testing.T) {
	s := newScript(t)
	s.mustSend()
	if wait := s.Deadline().Sub(s.time()); wait != defaultTimeout {
		t.Errorf("a bare ack is acked after %v", wait)
	}
	for i := range uint32(15) {
		s.mustSend(message(0, i, ""))
	}
	if wait := s.Deadline().Sub(s.time()); wait < 15*ms || wait > 20*ms || len(s.flush()) != 0 {
		t.Errorf("15 packets are acked after %v", wait)
	}
	for _, p := range []part{message(0, 15, "the 16th"), {typ: partPing}} {
		if s.mustSend(p); s.Deadline().After(s.time()) || len(s.flush()) != 1 {
			t.Errorf("%+v is not acked at once", p)
		}
	}

	n := connected(t)
	n.send(n.server, 0, 10)
	n.run(n.delay + 100*ms)
	if len(n.sentBy(n.client, 0)) != 0 {
		t.Error("the client did not leave time for its next step to carry the ack")
	}
	if n.run(50 * ms); len(n.sentBy(n.client, 0)) != 1 {
		t.Error("the client did not ack within 150 ms")
	}
}

func TestLongBurstBeforeAFlushIsAckedWhole(t *testing.T) {
	s := newScript(t)
	first := s.number
	for i := range uint32(200) {
		s.mustSend(message(0, i, ""))
	}
	out := s.flush()
	for n := first; n < s.number; n++ {
		if !slices.ContainsFunc(out, func(f flight) bool { return f.ack.covers(n) }) {
			t.Fatalf("packet %d is not acked", n)
		}
	}
}
