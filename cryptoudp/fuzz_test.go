package cryptoudp

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"
)

func FuzzDatagram(f *testing.F) {
	v, cfg := readVectors(f)
	cfg.Role = Server
	for _, d := range v.Datagrams {
		f.Add([]byte(d.Wire), true)
	}
	f.Fuzz(func(t *testing.T, datagram []byte, mend bool) {
		if datagram = slices.Clone(datagram); mend && len(datagram) >= crcSize {
			datagram = mendCRC(datagram)
		}
		p, err := NewPeer(cfg, testEpoch)
		if err != nil {
			t.Fatal(err)
		}
		err = p.Receive(testEpoch, Path{Remote: clientAddr}, slices.Clone(datagram), nil)
		answered := false
		p.Flush(testEpoch, func(Path, []byte) { answered = true })
		genuine := bytes.Equal(datagram, v.Datagrams[0].Wire) || bytes.Equal(datagram, v.Datagrams[2].Wire)
		if !genuine && (err == nil || answered || p.Stats().PacketsReceived > 0) {
			t.Fatalf("a forgery got %v; answered: %v", err, answered)
		}
	})
}

func FuzzParts(f *testing.F) {
	v, _ := readVectors(f)
	for _, d := range v.Datagrams {
		f.Add([]byte(d.Plain[ackSize:]))
	}
	f.Add([]byte{3, 0, 0, 0, 0, 1, 0, 1, 0, 2, 0, 1, 'x'})
	f.Fuzz(func(t *testing.T, body []byte) {
		if _, ok := checkParts(body, 4); !ok {
			return
		}
		var again []byte
		for rest := body; len(rest) > 0; {
			var p part
			rest, _ = p.parse(rest)
			again = p.append(again)
		}
		if !bytes.Equal(again, body) {
			t.Fatalf("encodes again as %x", again)
		}
	})
}

// FuzzSealedBodies feeds either role genuine datagrams with any bodies. Each begins with a byte
// that picks the path, the pause and the packet number, and a byte of length.
func FuzzSealedBodies(f *testing.F) {
	s := newScript(f)
	var seed []byte
	for i, p := range []part{
		{typ: partPing}, fragment(0, 1, 1, 2, "b"), fragment(0, 1, 0, 2, "a"), message(0, 0, "c"), message(2, 5, "d"),
		fragment(3, 9, 0, 2, "e"), {typ: partChallenge, data: []byte("12345678")}, {typ: partClose, reason: 1},
	} {
		body := s.body(p)
		seed = append(append(seed, byte(i*5), byte(len(body))), body...)
		s.ack = ack{1, 0, 3}
	}
	f.Add(seed, true)
	f.Add(seed, false)
	f.Fuzz(func(t *testing.T, input []byte, client bool) {
		s := newScript(t)
		if client {
			s.seal, s.open, s.Peer = s.out, s.in, newTestPeer(t, Client)
		}
		s.SetTunnel(s.time(), true)
		if err := errors.Join(s.Send(0, []byte("small")), s.Send(2, make([]byte, 3000))); err != nil {
			t.Fatal(err)
		}
		for s.flush(); len(input) >= 2; {
			how, size := input[0], min(int(input[1]), len(input)-2)
			s.from = [...]Path{{Remote: clientAddr}, {Remote: otherAddr}, {Tunnel: true}, {Remote: serverAddr}}[how&3]
			s.now += time.Duration(how>>2&7) * 130 * ms
			s.number += [...]uint32{0, 0, 0, 1, 40, 2000, 1<<32 - 2, 1<<32 - 35}[how>>5]
			if err := s.receive(s.datagram(input[2:][:size])); errors.Is(err, ErrMalformed) && s.State() != Disconnected {
				t.Fatal("a malformed body left the session open")
			}
			input = input[2+size:]
			if len(s.flush()) < flushPackets && s.State() < Disconnecting && !s.Deadline().After(s.time()) {
				t.Fatal("Flush left work undone")
			}
			if s.Unacked() < 0 || s.Stats().RoundTrip < 0 {
				t.Fatalf("%+v", s.Stats())
			}
		}
	})
}
