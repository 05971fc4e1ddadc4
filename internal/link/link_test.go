package link_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/wire"
)

func TestBatchesArriveInOrderAndAReceiverMaySend(t *testing.T) {
	gateway, manager := link.Pair()
	var closed []link.Session
	gateway.Listen(func(down *link.Down) { closed = append(closed, down.Closed[0].Session) })
	manager.Listen(func(up *link.Up) { manager.Send(&link.Down{Closed: []link.Closed{{Session: up.Inputs[0].Session}}}) })
	for session := range link.Session(3) {
		gateway.Send(&link.Up{Inputs: []link.Input{{Kind: link.Leave, Session: session + 1}}})
	}
	if !slices.Equal(closed, []link.Session{1, 2, 3}) || gateway.Err() != nil {
		t.Errorf("got %v, %v", closed, gateway.Err())
	}
}

func TestClosingOneEndBreaksBothForGood(t *testing.T) {
	gateway, manager := link.Pair()
	gateway.Listen(func(*link.Down) { t.Error("a batch came down a broken link") })
	manager.Listen(func(*link.Up) { t.Error("a batch came up a broken link") })
	manager.Close()
	manager.Close()
	gateway.Send(&link.Up{})
	manager.Send(&link.Down{})
	<-gateway.Done()
	<-manager.Done()
	if !errors.Is(gateway.Err(), link.ErrClosed) || !errors.Is(manager.Err(), link.ErrClosed) {
		t.Errorf("errors: %v, %v", gateway.Err(), manager.Err())
	}
}

func TestRepliesPointAtTheirOwnBytes(t *testing.T) {
	var down link.Down
	want := wire.Verdict{Ref: 9, Reason: "poor"}
	down.AddMessage(1, []byte("placement"))
	down.AddVerdict(2, events.ChannelUnordered, &want)
	message, verdict := down.Replies[0], down.Replies[1]
	if message.Verdict || message.Session != 1 || message.Channel != events.ChannelSteps || string(down.Bytes(message.Message)) != "placement" {
		t.Errorf("message: %+v", message)
	}
	var got wire.Verdict
	if err := got.Parse(down.Bytes(verdict.Message)); err != nil || got != want || !verdict.Verdict || verdict.Channel != events.ChannelUnordered {
		t.Errorf("verdict: %+v, %+v, %v", verdict, got, err)
	}
}

func TestAResetBatchIsEmptyAndReusedWithoutAllocating(t *testing.T) {
	gateway, manager := link.Pair()
	gateway.Listen(func(*link.Down) {})
	var down link.Down
	fills := []func(){
		func() { down.AddVerdict(1, 0, &wire.Verdict{Ref: 1, Accepted: true}) },
		func() { down.Views, down.Ranges = append(down.Views, link.View{}), append(down.Ranges, link.Range{}) },
		func() { down.Notices = append(down.Notices, link.Notice{}) },
		func() { down.Closed = append(down.Closed, link.Closed{}) },
	}
	if n := testing.AllocsPerRun(10, func() {
		for i, fill := range fills {
			if fill(); down.Empty() {
				t.Errorf("batch %d is empty", i)
			}
			manager.Send(&down)
			if down.Reset(); !down.Empty() || len(down.Data)+len(down.Ranges) != 0 {
				t.Errorf("batch %d is not empty after Reset", i)
			}
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
