package wire

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"
	"os"
	"testing"

	"pgregory.net/rapid"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// attached returns both sides of a feed whose key and random bytes are zeros.
func attached(t testing.TB) (client, server *FeedCipher) {
	client, attach, err := Attach(AppendHello(nil, [16]byte{}), 1, [16]byte{}, [16]byte{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	if server, _, err = Accept(attach, [16]byte{}, [16]byte{}); err != nil {
		t.Fatal(err)
	}
	return client, server
}

func TestFeedReproducesTheVectors(t *testing.T) {
	var v struct {
		Key, Session hexBytes
		ServerRandom hexBytes `json:"server_random"`
		ClientRandom hexBytes `json:"client_random"`
		Keys         map[string]hexBytes
		Frames       []struct{ Plain, Wire hexBytes }
	}
	if err := json.Unmarshal(must(os.ReadFile("../../../testdata/vectors.json")), &v); err != nil {
		t.Fatal(err)
	}
	key, session := [16]byte(v.Key), binary.BigEndian.Uint64(v.Session)
	client, attach, err := Attach(AppendHello(nil, [16]byte(v.ServerRandom)), session, key, [16]byte(v.ClientRandom), 7)
	if err != nil || !bytes.Equal(attach, v.Frames[0].Wire) {
		t.Fatalf("ATTACH is %x, %v", attach, err)
	}
	server, last, err := Accept(attach, key, [16]byte(v.ServerRandom))
	if named, _ := attach.Session(); err != nil || last != 7 || named != session {
		t.Fatalf("accepted session %x, notice %d, %v", named, last, err)
	}
	for _, want := range v.Frames[1:3] {
		frame := must(server.Seal(nil, FrameWorld, want.Plain))
		if !bytes.Equal(frame, want.Wire) {
			t.Errorf("sealed %x, want %x", frame, want.Wire)
		}
		if plain, err := client.Open(frame); err != nil || !bytes.Equal(plain, want.Plain) {
			t.Errorf("opened %x, %v", plain, err)
		}
	}
	for name, got := range map[string]cipher.AEAD{"feed client": client.out.aead, "feed server": server.out.aead} {
		want, nonce := must(cipher.NewGCM(must(aes.NewCipher(v.Keys[name])))), make([]byte, 12)
		if !bytes.Equal(got.Seal(nil, nonce, nil, nil), want.Seal(nil, nonce, nil, nil)) {
			t.Errorf("the key %q differs", name)
		}
	}
}

func TestFramesSurviveSplittingAtAnyByte(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		client, server := attached(t)
		want := rapid.SliceOf(rapid.SliceOfN(rapid.Byte(), 0, 300)).Draw(rt, "contents")
		var wire, stream []byte
		for _, plain := range want {
			wire = must(server.Seal(wire, FrameWorld, plain))
		}
		for len(wire) > 0 {
			n := rapid.IntRange(1, len(wire)).Draw(rt, "read")
			stream, wire = append(stream, wire[:n]...), wire[n:]
			for {
				frame, rest, err := SplitFrame(stream)
				if err != nil {
					rt.Fatal(err)
				}
				if stream = rest; frame == nil {
					break
				}
				if got := must(client.Open(frame)); frame.Command() != FrameWorld || !bytes.Equal(got, want[0]) {
					rt.Fatalf("got %x, want %x", got, want[0])
				}
				want = want[1:]
			}
		}
		if len(want)+len(stream) != 0 {
			rt.Fatalf("%d frames and %d bytes are left", len(want), len(stream))
		}
	})
}

func TestAnotherVersionIsRefusedAtItsFirstByte(t *testing.T) {
	if _, _, err := SplitFrame([]byte("G")); !errors.Is(err, ErrVersion) {
		t.Fatal(err)
	}
}

func TestAlteredReplayedAndReflectedFramesDoNotOpen(t *testing.T) {
	client, server := attached(t)
	first, second := must(server.Seal(nil, FrameWorld, []byte("one"))), must(server.Seal(nil, FrameWorld, []byte("two")))
	refuse := func(c *FeedCipher, what string, frame []byte) {
		if _, err := c.Open(bytes.Clone(frame)); !errors.Is(err, ErrForged) {
			t.Errorf("%s: %v", what, err)
		}
	}
	for i := range first {
		altered := bytes.Clone(first)
		altered[i] ^= 1
		refuse(client, "altered", altered)
	}
	refuse(client, "early", second)
	refuse(server, "reflected", second)
	must(client.Open(bytes.Clone(first)))
	refuse(client, "replayed", first)
}

func TestAttachHoldsForOneHelloAndOneKey(t *testing.T) {
	_, attach, _ := Attach(AppendHello(nil, [16]byte{1}), 1, [16]byte{2}, [16]byte{3}, 0)
	for _, wrong := range [][2][16]byte{{{2}, {9}}, {{9}, {1}}} {
		if _, _, err := Accept(attach, wrong[0], wrong[1]); !errors.Is(err, ErrForged) {
			t.Errorf("key and random %x: %v", wrong, err)
		}
	}
}

func TestFeedCountersPass32BitsAndNeverWrap(t *testing.T) {
	client, server := attached(t)
	seen := map[string]bool{}
	for _, start := range []uint64{0, math.MaxUint32, math.MaxUint64 - 2} {
		server.out.next, client.in.next = start, start
		for range 2 {
			frame := must(server.Seal(nil, FrameWorld, nil))
			if seen[string(frame)] {
				t.Fatalf("a nonce was used again after %d", start)
			}
			seen[string(frame)] = true
			must(client.Open(frame))
		}
	}
	if _, err := server.Seal(nil, FrameWorld, nil); !errors.Is(err, errExhausted) {
		t.Errorf("sealing past the last number: %v", err)
	}
	if _, err := client.Open(make([]byte, 20)); !errors.Is(err, errExhausted) {
		t.Errorf("opening past the last number: %v", err)
	}
}

func TestTheLargestFrameFitsAndOneMoreByteDoesNot(t *testing.T) {
	client, server := attached(t)
	if _, err := server.Seal(nil, FrameWorld, make([]byte, MaxSealed+1)); err == nil {
		t.Error("an oversized frame was sealed")
	}
	frame, _, _ := SplitFrame(must(server.Seal(nil, FrameWorld, make([]byte, MaxSealed))))
	if len(frame) != MaxFrame || len(must(client.Open(frame))) != MaxSealed {
		t.Errorf("the frame has %d bytes", len(frame))
	}
}

func TestSealingAndOpeningAllocateNothing(t *testing.T) {
	client, server := attached(t)
	buffer, plain := make([]byte, 0, 512), make([]byte, 300)
	if n := testing.AllocsPerRun(100, func() {
		frame, _, _ := SplitFrame(must(server.Seal(buffer, FrameWorld, plain)))
		must(client.Open(frame))
	}); n != 0 {
		t.Errorf("%v allocations for a frame", n)
	}
}

// FuzzFeed holds that splitting loses no byte, and that only genuine frames are taken.
func FuzzFeed(f *testing.F) {
	var zeros [16]byte
	hello := AppendHello(nil, zeros)
	_, attach, _ := Attach(hello, 1, zeros, zeros, 0)
	client, server := attached(f)
	world := must(server.Seal(nil, FrameWorld, []byte("records")))
	f.Add(bytes.Join([][]byte{hello, attach, world, AppendRefused(nil)}, nil))
	f.Fuzz(func(t *testing.T, stream []byte) {
		for {
			frame, rest, _ := SplitFrame(stream)
			if !bytes.Equal(append(frame, rest...), stream) {
				t.Fatalf("%x was split into %x and %x", stream, frame, rest)
			}
			if stream = rest; frame == nil {
				return
			}
			if _, _, err := Attach(frame, 1, zeros, zeros, 0); err == nil && !bytes.HasPrefix(frame, hello[:4]) {
				t.Fatalf("%x passed for a HELLO", frame)
			}
			// The session is not sealed: it selects the key.
			if _, _, err := Accept(frame, zeros, zeros); err == nil && !bytes.Equal(frame[12:], attach[12:]) {
				t.Fatalf("%x passed for an ATTACH", frame)
			}
			client.in.next = 0
			if _, err := client.Open(bytes.Clone(frame)); (err == nil) != bytes.Equal(frame, world) {
				t.Fatalf("opening %x: %v", frame, err)
			}
		}
	})
}
