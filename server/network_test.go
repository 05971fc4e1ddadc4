package server_test

import (
	"fmt"
	"io/fs"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

var (
	homeLink  = testnet.Conditions{Delay: 30 * time.Millisecond, Jitter: 5 * time.Millisecond}
	lossyLink = testnet.Conditions{Delay: 40 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.03, Duplicate: 0.02}
	badLink   = testnet.Conditions{Delay: 150 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.1}
)

func netRules() fs.FS { return os.DirFS("testdata/network") }

// netWorld is the real server on a simulated network, in fake time.
type netWorld struct {
	*servertest.Server
	t       *testing.T
	network *testnet.Network
	hosts   int
	// passwords is for tests of logins. Otherwise players are guests, which spares each two hashes.
	passwords bool
}

func onNetwork(t *testing.T, test func(*netWorld)) {
	synctest.Test(t, func(t *testing.T) {
		network := testnet.New(1)
		test(&netWorld{t: t, network: network, Server: servertest.StartOn(t, network.Host("127.0.0.1", "localhost"), server.Config{World: netRules(), Guests: true})})
	})
}

func (w *netWorld) ClientConfig(name string) client.Config {
	cfg := w.Server.ClientConfig(name)
	if !w.passwords {
		cfg.Password, cfg.Register, cfg.Guest = "", false, "the-guest-secret-of-"+name+"-in-a-test"
	}
	return cfg
}

func (w *netWorld) newHost(link testnet.Conditions) *testnet.Host {
	w.hosts++
	host := w.network.Host(fmt.Sprint("198.51.100.", w.hosts))
	host.SetConditions(link)
	return host
}

func (w *netWorld) join(name string, link testnet.Conditions) *netPlayer {
	w.t.Helper()
	return w.joinFrom(w.newHost(link), w.ClientConfig(name))
}

// joinFrom plays at the default playout delay.
func (w *netWorld) joinFrom(host *testnet.Host, cfg client.Config) *netPlayer {
	w.t.Helper()
	cfg.Dial, cfg.PlayoutDelay = host.Dial, 0
	return &netPlayer{Player: servertest.Join(w.t, cfg), t: w.t, host: host}
}
