package cryptoudp

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"os"
	"testing"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

type vectors struct {
	Key, Session hexBytes
	Keys         map[string]hexBytes
	Datagrams    []struct {
		What, From  string
		Number      uint32
		Plain, Wire hexBytes
	}
}

func readVectors(t tester) (v vectors, cfg Config) {
	text, err := os.ReadFile("../testdata/vectors.json")
	if err == nil {
		err = json.Unmarshal(text, &v)
	}
	if err != nil || len(v.Datagrams) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	return v, Config{Session: Session(binary.BigEndian.Uint64(v.Session)), Key: Key(v.Key), Remote: serverAddr}
}

func TestKeysAndDatagramsMatchTheVectors(t *testing.T) {
	v, cfg := readVectors(t)
	for _, d := range v.Datagrams {
		role := map[string]Role{"client": Client, "server": Server}[d.From]
		if key, err := deriveKey(cfg.Session, cfg.Key, role); err != nil || !bytes.Equal(key, v.Keys["udp "+d.From]) {
			t.Fatalf("%s key is %x, %v", d.From, key, err)
		}
		s, err := newSealer(cfg.Session, cfg.Key, role)
		if err != nil {
			t.Fatal(err)
		}
		if session, err := SessionOf(d.Wire); session != cfg.Session || err != nil {
			t.Errorf("%s: session %x, %v", d.What, session, err)
		}
		a, parts := openDatagram(t, &s, d.Wire)
		packet := make([]byte, headerSize+ackSize)
		a.put(packet[headerSize:])
		for _, p := range parts {
			packet = p.append(packet)
		}
		if !bytes.Equal(packet[headerSize:], d.Plain) {
			t.Errorf("%s: body is %x", d.What, packet[headerSize:])
		}
		if wire := s.seal(packet, cfg.Session, d.Number); !bytes.Equal(wire, d.Wire) {
			t.Errorf("%s: datagram is %x", d.What, wire)
		}
	}
}

func TestClientHoldsTheConversationOfTheVectors(t *testing.T) {
	v, cfg := readVectors(t)
	p, err := NewPeer(cfg, testEpoch)
	if err != nil {
		t.Fatal(err)
	}
	var sent []byte
	write := func(_ Path, datagram []byte) { sent = append(sent, datagram...) }
	p.Flush(testEpoch, write)
	if err := p.Receive(testEpoch, Path{Remote: serverAddr}, v.Datagrams[1].Wire, nil); err != nil {
		t.Fatal(err)
	}
	if err := p.Send(1, []byte("hi")); err != nil {
		t.Fatal(err)
	}
	p.Flush(testEpoch.Add(3*ms), write)
	if !bytes.Equal(sent, append(v.Datagrams[0].Wire, v.Datagrams[2].Wire...)) {
		t.Errorf("sent %x", sent)
	}

	p.nextPacket = 41
	if err := p.Receive(testEpoch, Path{Remote: serverAddr}, v.Datagrams[3].Wire, nil); err != nil {
		t.Fatal(err)
	}
	if s := p.Stats(); s.State != Disconnected || s.Reason != ReasonReplaced || !s.ClosedByPeer {
		t.Errorf("after CLOSE: %+v", s)
	}
}
