package gateway_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/testnet"
)

func TestEventsReachTheManagerAndVerdictsReturnOnAReliableChannel(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.play(7)
		equal(r, "joined", r.got(link.Join)[0].Character, 7)
		for channel, want := range []uint8{0, 1, 2, 2} {
			c.send(uint8(channel), events.Event{Kind: events.KindGame, Name: "buy", Args: `{"n":1}`})
			v, in := c.awaitVerdicts(channel + 1)[channel], r.got(link.Event)[channel]
			equal(r, "verdict", v, verdict{wire.Verdict{Ref: uint32(channel + 1), Accepted: true}, want})
			equal(r, "event", in.Event, events.Event{Kind: events.KindGame, Ref: v.Ref, Name: "buy", Args: `{"n":1}`})
		}
		equal(r, "open events", r.Stats().OpenEvents, 0)
	})
}

func TestEventsThatMustNotRunAreRejectedHere(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.login(1)
		c.send(1, lines(1)...)
		equal(r, "before the join", c.awaitVerdicts(1)[0].Reason, events.ReasonStale)
		c.attach(0).expect("welcome", "end")
		c.do(func() { _ = c.peer.Send(1, wire.AppendEvent(nil, &events.Event{Kind: events.KindTalk})) }) // wants no verdict
		c.send(1, events.Event{Kind: events.KindGame, Name: "buy", Args: "[1]"})
		equal(r, "verdict", c.awaitVerdicts(2)[1].Verdict, wire.Verdict{Ref: 2, Reason: events.ReasonBadArgs, Detail: "args must be a JSON object"})
		equal(r, "counted", r.Stats().Drops["event_bad_args"], 2)

		c.do(func() {
			_ = c.peer.Send(1, []byte{byte(events.KindWalk), 1})
			_ = c.peer.Send(1, wire.AppendEvent(nil, &lines(1)[0]))
		})
		c.awaitClose(cryptoudp.ReasonProtocolError)
		equal(r, "events", len(r.got(link.Event)), 0)
		equal(r, "leaves", len(r.got(link.Leave)), 1)
	})
}

func TestAStepCostsOneDatagramEachWayAndItsVerdictDoesNotWait(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		before := c.host.Traffic()
		for i := 1; i <= 100; i++ {
			c.send(0, steps(1)...)
			time.Sleep(21 * time.Millisecond) // the round trip is 20
			equal(r, "verdicts", locked(c, func() int { return len(c.verdicts) }), i)
			time.Sleep(79 * time.Millisecond)
		}
		after := c.host.Traffic()
		if out, in := after.DatagramsSent-before.DatagramsSent, after.DatagramsReceived-before.DatagramsReceived; out > 102 || in > 102 {
			r.Errorf("100 steps took %d datagrams out and %d in", out, in)
		}
	})
}

func TestAnOutagesBacklogArrivesOnceInOrderAndCarriesTheSilence(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		c.send(0, steps(1)...)
		c.awaitVerdicts(1)
		c.host.SetOutage(true)
		time.Sleep(8 * time.Second)
		c.send(0, steps(600)...)
		c.send(1, lines(500)...)
		c.host.SetOutage(false)
		equal(r, "accepted", c.outcomes(1101)[""], 1101)
		time.Sleep(3100 * time.Millisecond)
		for range 120 { // a fast display's steps go on for good
			for range 60 {
				c.send(0, steps(1)...)
				time.Sleep(time.Second / 60)
			}
		}
		equal(r, "accepted", c.outcomes(8301)[""], 8301)

		var last [2]uint32
		for i, in := range r.got(link.Event) {
			if held := i >= 1 && i <= 1100; held && (in.Silence < 8*time.Second || in.Silence > 9*time.Second) || !held && in.Silence != 0 {
				r.Fatalf("event %d has a silence of %v", i, in.Silence)
			}
			if in.Event.Ref <= last[in.Channel] {
				r.Fatalf("event %d follows %d", in.Event.Ref, last[in.Channel])
			}
			last[in.Channel] = in.Event.Ref
		}
	})
}

func TestAClientOverItsRatesIsRejectedAndRecovers(t *testing.T) {
	large := events.Event{Kind: events.KindGame, Name: "save", Args: `{"a":"` + strings.Repeat("x", 29_000) + `"}`}
	for name, test := range map[string]struct {
		flood       []events.Event
		least, most int
	}{
		"events": {lines(3000), 1000, 1100},
		"steps":  {steps(3000), 1500, 1600},
		"bytes":  {slices.Repeat([]events.Event{large}, 300), 140, 220},
	} {
		t.Run(name, func(t *testing.T) {
			simulated(t, gateway.Config{}, func(r *rig) {
				noisy, quiet, n := r.play(1), r.play(2), len(test.flood)
				noisy.send(1, test.flood...)
				time.Sleep(100 * time.Millisecond)
				quiet.send(1, lines(1)...)
				time.Sleep(21 * time.Millisecond)
				equal(r, "the other's verdicts", locked(quiet, func() int { return len(quiet.verdicts) }), 1)

				got := noisy.outcomes(n)
				if got[""] < test.least || got[""] > test.most || got[""]+got[events.ReasonRateLimited] != n {
					r.Errorf("outcomes: %v", got)
				}
				equal(r, "events that ran", len(r.got(link.Event)), got[""]+1)
				time.Sleep(time.Second)
				noisy.send(1, test.flood[0])
				equal(r, "later", noisy.awaitVerdicts(n + 1)[n].Accepted, true)
			})
		})
	}
}

func TestAFloodOfGenuinePacketsIsCutToARate(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		for range 100 {
			c.do(func() {
				for range 100 {
					_ = c.peer.Send(3, wire.AppendEvent(nil, &lines(1)[0]))
					c.peer.Flush(time.Now(), func(_ cryptoudp.Path, datagram []byte) { must(c.udp.Write(datagram)) })
				}
			})
			time.Sleep(time.Millisecond)
		}
		r.awaitDrops("datagram_rate", 5000)
		c.send(0, steps(1)...)
		equal(r, "afterwards", c.outcomes(1)[""], 1)
	})
}

func TestOpenEventsAreBounded(t *testing.T) {
	simulated(t, gateway.Config{EventRate: 1000}, func(r *rig) {
		c := r.play(1)
		r.ignore(link.Event)
		c.send(1, lines(2050)...)
		equal(r, "busy", c.outcomes(2)[events.ReasonBusy], 2)
		equal(r, "open", r.Stats().OpenEvents, 2048)
		c.accept(1, "")
		c.send(1, lines(1)...)
		r.awaitInputs(link.Event, 2049)
		r.End(1, 0, "")
		c.awaitClose(cryptoudp.ReasonKicked)
		equal(r, "open", r.Stats().OpenEvents, 0)
	})
}

func TestASessionEndsWhenAVerdictCannotBeQueued(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		c.host.SetOutage(true)
		for ref := range uint32(100) {
			c.accept(ref+1, strings.Repeat("1", 30_000))
		}
		c.accept(101, "")
		r.awaitInputs(link.Leave, 1)
		c.host.SetOutage(false)
		c.awaitClose(cryptoudp.ReasonOverloaded)
		for i, v := range c.awaitVerdicts(30) {
			equal(r, "the verdicts that were queued", v.Ref, uint32(i+1))
		}
	})
}

func TestJunkIsCountedAndNotAnswered(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.play(1)
		c.send(0, steps(1)...)
		c.awaitVerdicts(1)
		genuine := locked(c, func() []byte { return c.last })
		altered := func(at int, mendCRC bool) []byte {
			d := bytes.Clone(genuine)
			if d[at] ^= 0x40; mendCRC {
				binary.BigEndian.PutUint32(d[len(d)-4:], crc32.ChecksumIEEE(d[:len(d)-4]))
			}
			return d
		}
		stranger := r.dial(r.newHost(), "udp", r.events)
		for _, junk := range []struct {
			reason   string
			datagram []byte
		}{
			{"datagram_length", []byte{1}}, {"datagram_length", append(bytes.Clone(genuine), make([]byte, 1400)...)},
			{"datagram_version", altered(0, true)}, {"datagram_crc", altered(20, false)}, {"datagram_session", altered(3, true)},
			{"datagram_tag", altered(10, true)}, {"datagram_replay", genuine},
		} {
			before := r.Stats().Drops[junk.reason]
			must(stranger.Write(junk.datagram))
			r.awaitDrops(junk.reason, before+1)
		}
		if r.network != nil { // more forgeries than the session's burst of packets
			for range 60 {
				for range 100 {
					must(stranger.Write(altered(10, true)))
				}
				time.Sleep(time.Millisecond)
			}
			r.awaitDrops("datagram_tag", 6001)
		}
		c.send(0, steps(1)...)
		equal(r, "accepted", c.outcomes(2)[""], 2)
		_ = stranger.SetReadDeadline(time.Now().Add(20 * time.Millisecond))
		if n, err := stranger.Read(make([]byte, 1500)); err == nil {
			r.Errorf("junk was answered with %d bytes", n)
		}
	})
}

func TestEachEventRunsOnceAcrossLossAndNewAddresses(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		c.host.SetConditions(testnet.Conditions{Delay: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2, Duplicate: 0.1})
		for i := range 200 {
			if c.send(1, lines(1)...); i == 100 {
				c.host.Rebind("10.0.0.9")
			}
			time.Sleep(50 * time.Millisecond)
		}
		equal(r, "accepted", c.outcomes(200)[""], 200)
		equal(r, "events", len(r.got(link.Event)), 200)
		p := r.Players()[0]
		if p.Character != 1 || p.Address.Addr().String() != "10.0.0.9" || p.RoundTrip < 50*time.Millisecond || p.Loss == 0 || p.Tunnelled {
			r.Errorf("player: %+v", p)
		}
	})
}

func TestPlayMovesToTheFeedWhileUDPIsBlocked(t *testing.T) {
	for name, block := range map[string][2]bool{"both ways": {true, true}, "outward": {true, false}, "inward": {false, true}} {
		t.Run(name, func(t *testing.T) {
			simulated(t, gateway.Config{}, func(r *rig) {
				c := r.play(1)
				c.host.BlockUDP(block[0], block[1])
				c.send(1, events.Event{Kind: events.KindTalk, Text: strings.Repeat("x", events.MaxText)})
				time.Sleep(3 * time.Second)
				equal(r, "verdicts", locked(c, func() int { return len(c.verdicts) }), 1)
				equal(r, "tunnelled", r.Players()[0].Tunnelled, true)
				equal(r, "address", r.Players()[0].Address.Addr(), c.host.IP())
				c.host.BlockUDP(false, false)
				r.await("UDP", func() bool { return !r.Players()[0].Tunnelled })
			})
		})
	}
}
