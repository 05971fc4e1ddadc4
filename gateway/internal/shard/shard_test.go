package shard

import (
	"log/slog"
	"math"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/udp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

type nowhere struct{}

func (nowhere) Write([]byte, udp.Route) {}
func (nowhere) Flush() int              { return 0 }

// joined returns a shard, whose turns the test takes, with sessions 1 to n in the world.
func joined(t *testing.T, n uint64, manager func(*link.Up)) *Shard {
	ours, theirs := link.Pair()
	theirs.Listen(manager)
	s := New(Config{Count: 1, Link: ours, Timeout: time.Hour, EventRate: 1, MaxEnded: 1, Log: slog.Default(), Ending: func(_, _ uint64) {}})
	s.writer = nowhere{}
	for id := uint64(1); id <= n; id++ {
		ticket, err := s.Prepare(id, Login{Character: id}, [16]byte{})
		if err != nil {
			t.Fatal(err)
		}
		ticket.session.joined, ticket.session.inWorld = true, true
		s.Admit(ticket)
	}
	return s
}

func postStep(t *testing.T, s *Shard, id uint64) {
	address := netip.MustParseAddrPort("127.0.0.1:1")
	client, err := cryptoudp.NewPeer(cryptoudp.Config{Session: cryptoudp.Session(id), Remote: address}, time.Now())
	if err != nil || client.Send(0, wire.AppendEvent(nil, &events.Event{Kind: events.KindWalk})) != nil {
		t.Fatal("cannot make a step", err)
	}
	client.Flush(time.Now(), func(_ cryptoudp.Path, datagram []byte) {
		s.PostDatagram(id, udp.Route{Remote: address}, false, datagram)
	})
}

func TestDatagramsReadTogetherGoUpAsOneBatchEvenInTheMiddleOfATick(t *testing.T) {
	var batches []int
	s := joined(t, 3*sliceSessions, func(up *link.Up) { batches = append(batches, len(up.Inputs)) })
	var down link.Down
	for session := range s.byHandle.all {
		down.Views = append(down.Views, link.View{Session: session.handle})
	}
	s.PostBatch(&down)
	s.turn()
	for id := range uint64(20) {
		postStep(t, s, id+1)
	}
	_, more, _ := s.turn()
	if served := s.Counts.Get(counters.ViewNoFeed); !slices.Equal(batches, []int{20}) || !more || served != sliceSessions {
		t.Errorf("batches %v after %d views", batches, served)
	}
	// Events put off a slice, but never two in a row.
	postStep(t, s, 21)
	s.turn()
	if served := s.Counts.Get(counters.ViewNoFeed); !slices.Equal(batches, []int{20, 1}) || served != 2*sliceSessions {
		t.Errorf("batches %v after %d views", batches, served)
	}
}

func TestAnIdleShardSetsNoTimer(t *testing.T) {
	if next, more, _ := joined(t, 0, nil).turn(); !next.IsZero() || more {
		t.Errorf("next turn at %v; more: %v", next, more)
	}
}

func TestASessionEndsBeforeItsNoticeNumbersWrap(t *testing.T) {
	s := joined(t, 1, func(*link.Up) {})
	session := s.byID[1]
	session.stream.Notices.Last = math.MaxUint32 - 1
	for _, want := range []stage{playing, leaving} {
		s.PostBatch(&link.Down{Notices: []link.Notice{{Session: session.handle, Name: "note"}}})
		if s.turn(); session.stage != want || session.stream.Notices.Last != math.MaxUint32 {
			t.Fatalf("stage %d at notice %d", session.stage, session.stream.Notices.Last)
		}
	}
	if session.reason != cryptoudp.ReasonRestart {
		t.Errorf("reason: %v", session.reason)
	}
}

func TestTheMailboxBoundsDatagramsAndGivesMemoryBack(t *testing.T) {
	s := joined(t, 0, nil)
	for range maxQueuedDatagrams + 5 {
		s.PostDatagram(1, udp.Route{}, false, make([]byte, 100))
	}
	if queued, _ := s.Queued(); queued != maxQueuedDatagrams || s.Counts.Get(counters.DatagramQueue) != 5 {
		t.Errorf("%d are queued", queued)
	}
	u, now := &s.mail.urgent, time.Now()
	u.reset(now)
	if u.reset(now.Add(trimInterval)); cap(u.data) != 0 {
		t.Errorf("%d bytes are kept", cap(u.data))
	}
}
