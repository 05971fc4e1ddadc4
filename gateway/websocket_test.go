package gateway_test

import (
	"encoding/json"
	"errors"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/websock"
)

// piped puts a session on a pipe, which the gateway takes for a WebSocket.
func (r *rig) piped(session uint64) (*websock.PipeEnd, error) {
	near, far := websock.Pipe(netip.MustParseAddrPort("192.0.2.7:1"))
	r.Cleanup(func() { near.Close() })
	if err := r.Wiring().Open(far, session, login.PlayReply{}); err != nil {
		return nil, err
	}
	var reply login.PlayReply
	if err := json.Unmarshal(must(near.Read()), &reply); err != nil || reply.Secret == "" {
		r.Fatalf("the answer is %+v, %v", reply, err)
	}
	return near, nil
}

// readClosed reads a pipe to its end, and returns its last part.
func readClosed(r *rig, near *websock.PipeEnd) (closed wire.Closed) {
	var last wire.Record
	for parts, err := near.Read(); err == nil; parts, err = near.Read() {
		for parts = slices.Clone(parts); len(parts) > 0; {
			if last, parts, err = wire.SplitRecord(parts); err != nil {
				r.Fatal("the gateway sent half a part")
			}
		}
	}
	if last.Kind != wire.PartClosed || closed.Parse(last) != nil {
		r.Fatalf("the last part is %+v", last)
	}
	return closed
}

func TestWebSocketsShareTheBoundOnConnections(t *testing.T) {
	simulated(t, gateway.Config{MaxConnections: 1}, func(r *rig) {
		first := must(r.piped(must(r.Admit(1, uncounted)).ID))
		if _, err := r.piped(must(r.Admit(2, uncounted)).ID); !errors.Is(err, websock.ErrTryLater) {
			r.Fatalf("one too many got %v", err)
		}
		players := r.Players()
		if len(players) != 1 || !players[0].WebSocket || players[0].Address.String() != "192.0.2.7:1" {
			r.Fatalf("the players are %+v", players)
		}
		first.Close()
		r.await("room", func() bool {
			_, err := r.piped(must(r.Admit(2, uncounted)).ID)
			return err == nil
		})
	})
}

func TestASessionThatEndedBeforeItsWebSocketOpenedSaysWhy(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		session := must(r.Admit(1, uncounted))
		r.End(1, 0, "go away")
		r.await("its end", func() bool { return r.Stats().Ended["kicked"] == 1 })
		equal(r, "CLOSED", readClosed(r, must(r.piped(session.ID))), wire.Closed{Reason: 3, Text: "go away"})
	})
}

func TestAResumeCountsExactlyTheEventsThatWereTakenFromTheOldConnection(t *testing.T) {
	simulated(t, gateway.Config{EventRate: 1_000_000}, func(r *rig) {
		event := wire.AppendPart(nil, wire.PartEvent, wire.AppendEvent(nil, &events.Event{Kind: events.KindTalk, Text: "hi"}))
		session := must(r.Admit(1, uncounted)).ID
		near, far := websock.Pipe(netip.AddrPort{})
		var reply login.PlayReply
		if err := errors.Join(r.Wiring().Open(far, session, reply), json.Unmarshal(must(near.Read()), &reply), near.Write([]byte{byte(wire.PartEnter), 0})); err != nil {
			r.Fatal(err)
		}
		for range 15 {
			busy := make(chan struct{})
			go func(old *websock.PipeEnd) {
				defer old.Close()
				for n := 0; n < 200 && old.Write(event) == nil; n++ {
					if n == 20 {
						close(busy)
					}
				}
			}(near)
			<-busy
			near, far = websock.Pipe(netip.AddrPort{})
			var resumed login.Resumed
			if err := errors.Join(r.Wiring().Resume(far, session, login.Resume{Secret: reply.Secret}), json.Unmarshal(must(near.Read()), &resumed)); err != nil {
				r.Fatal(err)
			}
			synctest.Wait()
			equal(r, "events that ran", len(r.got(link.Event)), int(resumed.Events))
		}
		near.Close()
	})
}

// FuzzWebSocketMessage holds that whatever a client sends, it is sent whole parts and its session ends in good order.
func FuzzWebSocketMessage(f *testing.F) {
	f.Add([]byte{65, 0, 64, 6, 3, 3, 1, 2, 'h', 'i', 66, 1, 0, 67, 1, 7, 200, 1, 0})
	f.Add([]byte{64, 3, 6, 0, 1, 66, 1, 9, 64, 9})
	f.Add([]byte("@\x06\x030z\x021%A\x830"))
	f.Fuzz(func(t *testing.T, message []byte) {
		simulated(t, gateway.Config{Workers: 1}, func(r *rig) {
			near := must(r.piped(must(r.Admit(1, uncounted)).ID))
			if err := near.Write(message[:min(len(message), wire.MaxMessage)]); err != nil {
				r.Fatal(err)
			}
			if closed := readClosed(r, near); !slices.Contains([]uint8{1, 5, 128}, closed.Reason) {
				r.Fatalf("it ended as %+v", closed)
			}
			synctest.Wait() // the pipe closes a moment before the gauges fall
			stats := r.Stats()
			equal(r, "what is left", stats.Sessions+stats.Feeds+stats.OpenEvents, 0)
		})
	})
}
