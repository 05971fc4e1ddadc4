package cryptoudp

import (
	"slices"
	"time"
)

// script plays a client by hand, packet by packet, against a real server Peer.
type script struct {
	*Peer
	t          tester
	now        time.Duration
	from       Path
	number     uint32 // of the next packet
	ack        ack
	seal, open sealer
	got        []string
}

// newScript returns a script whose address is proven.
func newScript(t tester) *script {
	client := newTestPeer(t, Client)
	s := &script{Peer: newTestPeer(t, Server), t: t, from: Path{Remote: clientAddr}, number: 1, seal: client.out, open: client.in}
	s.prove()
	return s
}

func (s *script) time() time.Time { return testEpoch.Add(s.now) }

func (s *script) prove() {
	s.mustSend(part{typ: partPing})
	s.mustSend(part{typ: partResponse, data: s.flush()[0].parts[0].data})
	s.flush()
}

func (s *script) body(parts ...part) []byte {
	body := make([]byte, ackSize)
	s.ack.put(body)
	for _, p := range parts {
		body = p.append(body)
	}
	return body
}

func (s *script) datagram(body []byte) []byte {
	s.number++
	return s.seal.seal(append(make([]byte, headerSize), body...), s.session, s.number-1)
}

func (s *script) receive(datagram []byte) error {
	return s.Receive(s.time(), s.from, slices.Clone(datagram), func(_ uint8, m []byte) { s.got = append(s.got, string(m)) })
}

func (s *script) send(parts ...part) error { return s.receive(s.datagram(s.body(parts...))) }

func (s *script) mustSend(parts ...part) {
	s.t.Helper()
	if err := s.send(parts...); err != nil {
		s.t.Fatalf("%v", err)
	}
}

func (s *script) flush() (out []flight) {
	s.Flush(s.time(), func(to Path, datagram []byte) {
		f := flight{path: to, datagram: slices.Clone(datagram)}
		f.ack, f.parts = openDatagram(s.t, &s.open, datagram)
		out = append(out, f)
	})
	return out
}

func message(channel uint8, id uint32, text string) part {
	return part{typ: partMessage, channel: channel, id: id, data: []byte(text)}
}

func fragment(channel uint8, id uint32, index, count uint16, text string) part {
	return part{typ: partFragment, channel: channel, id: id, index: index, count: count, data: []byte(text)}
}
