package link_test

import (
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/link/linktest"
	"github.com/superserver/superserver/internal/protocol/wire"
)

func TestTheLinkInMemoryKeepsTheContract(t *testing.T) {
	linktest.Contract(t, func(*testing.T) (link.GatewayEnd, link.ManagerEnd) { return link.Pair() })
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
