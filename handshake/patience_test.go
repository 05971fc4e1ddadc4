package handshake

import (
	"crypto/tls"
	"io"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
)

func TestFewConnectionsServeACrowdInTurnAndAFloodOnlyDelaysOthers(t *testing.T) {
	for name, c := range map[string]struct {
		stay     func(*tls.Conn)
		evicts   bool
		mostWait time.Duration
	}{
		"a crowd": {func(c *tls.Conn) {
			_ = c.Handshake()
			time.Sleep(time.Second)
			_ = c.Close()
		}, false, 6 * time.Second},
		"a silent flood":      {func(*tls.Conn) {}, true, 3 * time.Second},
		"a flood that speaks": {func(c *tls.Conn) { _, _ = io.WriteString(c, "POST") }, true, 11 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, Config{MaxConnections: 4}, func(t *testing.T, f *fixture) {
				host := f.network.Host("203.0.113.1")
				for range 20 {
					conn := must(host.Dial(t.Context(), "tcp", "game.example:9733"))
					defer conn.Close()
					go c.stay(tls.Client(conn, f.trust))
				}
				began := time.Now()
				f.expect("201", login.RegisterPath, ana)
				if stats, waited := f.Stats(), time.Since(began); stats.Connections > 4 || (stats.Evicted > 0) != c.evicts || waited > c.mostWait {
					t.Errorf("after %v: %+v", waited, stats)
				}
			})
		})
	}
}
