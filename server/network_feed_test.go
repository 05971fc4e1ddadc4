package server_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
)

// numberedNotices checks that the notices named "n" count up from 1, but for
// the gaps that were told. It returns how many came, and how many did not.
func numberedNotices(p *netPlayer) (came, lost int) {
	p.t.Helper()
	for _, h := range seen[client.Happening](p) {
		switch h := h.(type) {
		case client.Gap:
			lost += h.Notices
		case client.Notice:
			var data struct{ N int }
			if came++; json.Unmarshal([]byte(h.Data), &data) != nil || data.N != came+lost {
				p.t.Fatalf("notice %d is %.50s", came+lost, h.Data)
			}
		}
	}
	return came, lost
}

func TestViewsAndNoticesStayTrueThroughAnHourOfDroppedFeeds(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		luck := rand.New(rand.NewPCG(1, 2))
		var players []*netPlayer
		for i := range 4 {
			players = append(players, w.join(fmt.Sprint("player", i), lossyLink))
		}
		players[0].Do("herd", map[string]any{"count": 3, "rest": 10})
		sent := map[*netPlayer]int{}
		for end := time.Now().Add(time.Hour); time.Now().Before(end); {
			p := players[luck.IntN(len(players))]
			switch luck.IntN(6) {
			case 0:
				p.host.ResetStreams()
			case 1:
				p.host.KillStreams()
			case 2, 3:
				_ = p.WalkToward(luck.Float64()*50-25, luck.Float64()*50-25)
			}
			count := 1 + luck.IntN(3)
			if luck.IntN(40) == 0 {
				count = 300 // more than the server keeps for an absent feed
			}
			p.Do("notify", map[string]any{"count": count})
			sent[p] += count
			time.Sleep(time.Duration(luck.IntN(8000)) * time.Millisecond)
			p.drain()
		}
		players[0].Do("freeze", nil)
		time.Sleep(time.Minute)
		gaps := 0
		for _, p := range players {
			p.expectTrueView()
			came, lost := numberedNotices(p)
			if stats := p.Stats(); came+lost != sent[p] || stats.Sessions != 1 || stats.Feeds < 30 || len(seen[client.Welcome](p)) != 1 {
				w.t.Errorf("of %d notices, %d came and %d were lost: %+v", sent[p], came, lost, stats)
			}
			gaps += lost
		}
		if gaps == 0 {
			w.t.Error("no gap was ever tried")
		}
	})
}

func TestAGameThatStallsInACrowdKeepsItsSessionVerdictsAndNotices(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana := w.join("ana", homeLink)
		ana.Do("herd", map[string]any{"count": 200, "spread": 10})
		tickets := ana.count(20)
		ana.Do("notify", map[string]any{"count": 50})
		time.Sleep(15 * time.Second)
		ana.Do("freeze", nil)
		time.Sleep(10 * time.Second)

		ana.expectCounted(tickets)
		ana.expectTrueView()
		came, _ := numberedNotices(ana)
		verdicts, refreshes := len(seen[client.Verdict](ana)), len(seen[client.Refresh](ana))
		if came != 50 || verdicts != 24 || refreshes != 1 || ana.Stats().Sessions != 1 {
			w.t.Errorf("%d notices, %d verdicts and %d refreshes: %+v", came, verdicts, refreshes, ana.Stats())
		}
	})
}

func TestAClientThatStopsReadingDelaysNobodyAndCatchesUpByASnapshot(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana, bo := w.join("ana", testnet.Conditions{}), w.join("bo", testnet.Conditions{})
		bo.Do("herd", map[string]any{"count": 10, "spread": 10})
		time.Sleep(time.Second)
		ana.host.StopReading(true)
		const shouts, size = 200, 25_000
		for range shouts {
			start := time.Now()
			bo.Do("shout", map[string]any{"text": strings.Repeat("a", size)})
			servertest.Await[client.Emit](bo.Player, nil)
			if took := time.Since(start); took > 300*time.Millisecond {
				w.t.Fatalf("bo's shout took %v", took)
			}
		}
		ana.host.StopReading(false)
		bo.Do("freeze", nil)
		time.Sleep(15 * time.Second)
		ana.expectTrueView()
		if got := len(seen[client.Emit](ana)); got > shouts/2 || ana.Stats().Sessions != 1 {
			w.t.Errorf("the server kept %d of %d shouts for ana: %+v", got, shouts, ana.Stats())
		}
	})
}

func TestAHealthyReaderGetsAllOfALargeBurst(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana := w.join("ana", homeLink)
		for range 5 {
			ana.Do("notify", map[string]any{"count": 400, "padding": strings.Repeat("a", 1000)})
		}
		time.Sleep(10 * time.Second)
		if came, lost := numberedNotices(ana); came != 2000 || lost != 0 || ana.Stats().Feeds != 1 {
			w.t.Errorf("%d notices came and %d were lost: %+v", came, lost, ana.Stats())
		}
	})
}
