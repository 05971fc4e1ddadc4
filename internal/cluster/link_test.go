//go:build unix

package cluster_test

import (
	"context"
	"encoding/binary"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/link/linktest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestTheLinkOverNATSKeepsTheContract(t *testing.T) {
	t.Parallel()
	for name, configuration := range map[string]string{"default": "", "small payloads": "max_payload: 500"} {
		t.Run(name, func(t *testing.T) {
			linktest.Contract(t, func(t *testing.T) (link.GatewayEnd, link.ManagerEnd) {
				l := newRig(t, configuration).link()
				return l.up, l.down
			})
		})
	}
}

// NATS itself loses these messages: a mapping sends a share of them elsewhere.
func TestALostMessageBreaksTheLinkAndNothingAfterItArrives(t *testing.T) {
	r := newRig(t, `mappings: { "superserver.link.*.down": [{destination: "lost.$1", weight: 5%}] }`)
	if _, err := r.bystander().SubscribeSync("lost.*"); err != nil {
		t.Fatal(err)
	}
	gateway := r.node("gateway")
	ends := r.host(r.node("manager"), func(*link.Up) {})
	up := r.dial(gateway)
	var heard link.Session
	up.Listen(func(down *link.Down) {
		if heard++; down.Closed[0].Session != heard {
			t.Errorf("batch %d came in place of %d", down.Closed[0].Session, heard)
		}
	})
	down := linktest.Next(t, ends)
	var sent link.Session
	servertest.Eventually(t, "the link breaks", func() bool {
		sent++
		down.Send(&link.Down{Closed: []link.Closed{{Session: sent}}})
		return up.Err() != nil
	})
	brokeBy(t, gateway, up.Done(), "gap")
	linktest.Next(t, down.Done())
}

func TestAMessageThatIsNoBatchBreaksTheLink(t *testing.T) {
	t.Parallel()
	for name, payload := range map[string][]byte{"no kind": nil, "unknown kind": {7}, "no batch": {0, 0, 0, 0, 1, 0xff}, "too large": {0, 0xff, 0, 0, 0}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			gateway, manager := r.node("gateway"), r.bystander()
			hellos, err := manager.SubscribeSync("superserver.manager.other.hello")
			if err != nil {
				t.Fatal(err)
			}
			beats, _ := manager.SubscribeSync("superserver.link.L.up")
			go func() {
				if hello, err := hellos.NextMsgWithContext(t.Context()); err == nil {
					_ = hello.Respond([]byte(`{"link": "L"}`))
				}
			}()
			r.holder.Store("other")
			up := r.dial(gateway)
			up.Listen(func(*link.Down) { t.Error("a batch arrived") })
			if _, err := beats.NextMsg(servertest.Patience); err != nil {
				t.Fatal(err)
			}
			if err := manager.Publish("superserver.link.L.down", append(binary.BigEndian.AppendUint64(nil, 1), payload...)); err != nil {
				t.Fatal(err)
			}
			brokeBy(t, gateway, up.Done(), "malformed")
		})
	}
}

func TestHeartbeatsKeepAnIdleLinkAndSilenceBreaksIt(t *testing.T) {
	r := newRig(t, "")
	r.silence = 2 * time.Second
	l := r.link()
	select {
	case <-l.up.Done():
		t.Fatal(l.up.Err())
	case <-l.down.Done():
		t.Fatal(l.down.Err())
	case <-time.After(r.silence * 3 / 2):
	}
	r.Freeze()
	defer r.Thaw()
	brokeBy(t, l.gateway, l.up.Done(), "silence")
	brokeBy(t, l.manager, l.down.Done(), "silence")
}

func TestAFrozenNATSCountsAsAwaySinceItFellSilent(t *testing.T) {
	r := newRig(t, "")
	n := r.node("manager")
	r.Freeze()
	defer r.Kill()
	servertest.Eventually(t, "NATS is away", func() bool { return n.Away() > 0 })
	if away := n.Away(); away < 5*time.Second {
		t.Errorf("away for %s, which leaves out the pings that went unanswered", away)
	}
}

func TestSendNeverWaitsForNATSAndItsQueueIsBounded(t *testing.T) {
	r := newRig(t, "")
	l := r.link()
	l.manager.SetQueueLimit(1 << 20) // which fills long before the NATS client gives its server up
	r.Freeze()
	defer r.Kill()
	down := link.Down{Notices: []link.Notice{{Session: 1, Data: strings.Repeat("x", 1<<16)}}}
	for sent := 0; l.down.Err() == nil; sent += 1 << 16 {
		if l.down.Send(&down); sent > 64<<20 {
			t.Fatal("the link still takes batches")
		}
	}
	brokeBy(t, l.manager, l.down.Done(), "backlog")
}

func TestALinkOfAnotherVersionIsRefusedWithBothVersions(t *testing.T) {
	r := newRig(t, "")
	gateway, manager := r.node("gateway"), r.node("manager")
	ends := r.host(manager, nil)
	gateway.SetVersion(link.Version + 1)
	var err error
	servertest.Eventually(t, "the manager answers", func() bool {
		_, err = gateway.Dial(t.Context(), "manager")
		return err == nil || !strings.Contains(err.Error(), "does not answer")
	})
	want := `the gateway "gateway" (superserver v-gateway) speaks version 2 of the link, and the manager "manager" (superserver v-manager) version 1: upgrade the older one`
	if err == nil || err.Error() != want || len(ends) > 0 {
		t.Errorf("got %v and %d links", err, len(ends))
	}
}

func TestAnswersPastThePayloadLimitArriveWhole(t *testing.T) {
	r := newRig(t, "max_payload: 500")
	r.answer = func(_ context.Context, question []byte) []byte {
		return []byte(strings.Repeat(string(question), 10_000))
	}
	l := r.link()
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	for who, ask := range map[string]func(context.Context, []byte) ([]byte, error){"manager": l.gateway.AskManager, "gateway": l.manager.Gateways()[0].Ask} {
		if answer, err := ask(ctx, []byte(who)); err != nil || string(answer) != strings.Repeat(who, 10_000) {
			t.Errorf("the %s answered %d bytes, %v", who, len(answer), err)
		}
	}
}

func TestQuestionsPastTheLimitAreRefusedAtOnce(t *testing.T) {
	r := newRig(t, "")
	asked := make(chan struct{}, cluster.MaxQuestions+1)
	r.answer = func(ctx context.Context, _ []byte) []byte {
		asked <- struct{}{}
		<-ctx.Done()
		return nil
	}
	l := r.link()
	for range cluster.MaxQuestions {
		go func() { _, _ = l.gateway.AskManager(t.Context(), nil) }()
		linktest.Next(t, asked)
	}
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	if _, err := l.gateway.AskManager(ctx, nil); err == nil || !strings.Contains(err.Error(), "32 questions already") {
		t.Errorf("got %v", err)
	}
}
