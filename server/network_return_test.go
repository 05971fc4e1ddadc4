package server_test

import (
	"testing"
	"time"

	"github.com/superserver/superserver/client"
)

func (p *netPlayer) cutOff() {
	p.host.SetOutage(true)
	p.host.KillStreams()
}

// joinByToken is a deliberate login on another device.
func (w *netWorld) joinByToken(token string) *netPlayer {
	cfg := w.ClientConfig("")
	cfg.Password, cfg.Register, cfg.Token = "", false, token
	return w.joinFrom(w.newHost(homeLink), cfg)
}

// kickUnheard has the world's script kick a player, who hears nothing more.
func (p *netPlayer) kickUnheard() {
	p.host.KillStreams()
	p.host.BlockUDP(false, true)
	p.send("kick", nil)
	time.Sleep(time.Second)
	p.cutOff()
	p.host.BlockUDP(false, false)
}

func TestAClientThatWasCutOffLearnsWhyItEndedAndStaysOut(t *testing.T) {
	t.Parallel()
	replaced := client.Closed{Reason: "replaced", Final: true}
	kicked := client.Closed{Reason: "kicked", Detail: "go away", Final: true}
	for name, c := range map[string]struct {
		want      client.Closed
		meanwhile func(*netWorld, *netPlayer) (newer *netPlayer)
	}{
		"replaced by token": {replaced, func(w *netWorld, p *netPlayer) *netPlayer {
			p.cutOff()
			return w.joinByToken(p.Token())
		}},
		"replaced after its timeout": {replaced, func(w *netWorld, p *netPlayer) *netPlayer {
			p.cutOff()
			time.Sleep(time.Minute)
			return w.joinByToken(p.Token())
		}},
		"replaced by password": {replaced, func(w *netWorld, p *netPlayer) *netPlayer {
			p.cutOff()
			return w.join("ana", homeLink)
		}},
		"kicked": {kicked, func(_ *netWorld, p *netPlayer) *netPlayer {
			p.kickUnheard()
			return nil
		}},
		"kicked, and then replaced": {kicked, func(w *netWorld, p *netPlayer) *netPlayer {
			p.kickUnheard()
			return w.joinByToken(p.Token())
		}},
	} {
		for after, restart := range map[string]bool{"": false, ", across a restart": true} {
			t.Run(name+after, func(t *testing.T) {
				onNetwork(t, func(w *netWorld) {
					w.passwords = true
					ana := w.join("ana", homeLink)
					newer := c.meanwhile(w, ana)
					sessions := uint64(1)
					if restart {
						w.Restart()
						sessions++
					}
					time.Sleep(time.Minute)
					ana.host.SetOutage(false)
					time.Sleep(time.Minute)
					if closed := seen[client.Closed](ana); closed[len(closed)-1] != c.want || ana.Stats().Sessions != 1 {
						w.t.Errorf("after %d sessions: %+v", ana.Stats().Sessions, closed)
					}
					if newer != nil && (!newer.Stats().InWorld || newer.Stats().Sessions != sessions) {
						w.t.Errorf("the newer client has %v: %+v", newer.Err(), newer.Stats())
					}
				})
			})
		}
	}
}

func TestAKickedPlayerMayLogInAgainAtOnceAndThenReturn(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		w.passwords = true
		first := w.join("ana", homeLink)
		first.send("kick", nil)
		<-first.Done()
		again := w.joinByToken(first.Token())
		for range 2 {
			time.Sleep(time.Minute)
			w.Restart()
		}
		time.Sleep(time.Minute)
		if stats := again.Stats(); !stats.InWorld || stats.Sessions != 3 {
			w.t.Errorf("%v: %+v", again.Err(), stats)
		}
	})
}
