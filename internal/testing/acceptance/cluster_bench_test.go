//go:build unix

package acceptance_test

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// crowd is a cluster with a standby, and players who stand in groups of 50.
type crowd struct {
	*proctest.Cluster
	manager, gateway *proctest.Server
	players          []*client.Client
}

func gather(b *testing.B, players int) *crowd {
	world := proctest.World(b, map[string]string{"spread.lua": `on("login", function(p) p:teleport(p.uid % 20 * 50, 0) end)`})
	c := &crowd{Cluster: proctest.NewCluster(b, testdb.MariaDB(b))}
	c.manager, c.gateway = c.Manager("--world", world), c.Gateway()
	urls := c.gateway.URL() + "," + c.Gateway().URL()
	c.Manager("--world", world).AwaitLog("standing by", 1)
	c.players = make([]*client.Client, players)
	var joining errgroup.Group
	joining.SetLimit(20)
	for i := range players {
		cfg := c.gateway.TokenConfig(enrol(b, c.gateway, fmt.Sprint("player", i)).Token)
		cfg.Server = urls
		joining.Go(func() (err error) {
			if c.players[i], err = client.Connect(b.Context(), cfg); err == nil {
				b.Cleanup(func() { dropClient(c.players[i]) })
			}
			return err
		})
	}
	noError(b, joining.Wait())
	return c
}

// BenchmarkFailover reports the time from a failure until the last player is back.
func BenchmarkFailover(b *testing.B) {
	for _, failure := range []struct {
		name  string
		cause func(*crowd)
	}{
		{"gateway killed", func(c *crowd) { c.gateway.Kill() }},
		{"manager killed", func(c *crowd) { c.manager.Kill() }},
		{"manager frozen", func(c *crowd) { c.manager.Freeze() }},
		{"NATS restarted", func(c *crowd) {
			c.NATS.Kill()
			c.manager.AwaitLog("a gateway's link broke", 2) // an idle link can outlive a quicker restart
			c.NATS.Start()
		}},
	} {
		b.Run(failure.name, func(b *testing.B) {
			c := gather(b, 1000)
			hit := len(c.players)
			if failure.name == "gateway killed" {
				hit = int(c.gateway.Metric("superserver_sessions"))
			}
			began := time.Now()
			failure.cause(c)
			servertest.Eventually(b, "everyone is back", func() bool {
				time.Sleep(50 * time.Millisecond) // asking them all is work too
				back := 0
				for _, player := range c.players {
					if stats := player.Stats(); stats.Sessions > 1 && stats.InWorld {
						back++
					}
				}
				return back >= hit
			})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(time.Since(began).Seconds(), "s-until-back")
			b.ReportMetric(float64(hit), "players")
		})
	}
}
