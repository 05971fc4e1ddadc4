//go:build linux

package acceptance_test

import (
	"context"
	"net"
	"strconv"
	"syscall"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// stampede has 500 NPCs that never rest in view of the spawn, and tells each player the time.
const stampede = `
npc "goat" { speed = 4, behave = function(self)
  while true do self:walk_to(math.random(-14, 14), math.random(-14, 14)) end
end }
on("start", function() for _ = 1, 500 do zone:spawn("goat", math.random(-14, 14), math.random(-14, 14)) end end)
every(0.25, function() for _, player in ipairs(zone:players()) do player:send("time", now()) end end)`

// thinConn reads at a fixed rate through a small buffer, so the queue forms in the server's kernel.
type thinConn struct {
	net.Conn
	limit *rate.Limiter
}

func (c thinConn) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b[:min(len(b), c.limit.Burst())])
	time.Sleep(c.limit.ReserveN(time.Now(), n).Delay())
	return n, err
}

func joinThinly(t testing.TB, s *proctest.Server, bytesPerSecond rate.Limit) *servertest.Player {
	cfg := s.ClientConfig("ana")
	cfg.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != s.Feed {
			return new(net.Dialer).DialContext(ctx, network, address)
		}
		dialer := net.Dialer{Control: func(_, _ string, raw syscall.RawConn) error {
			return raw.Control(func(fd uintptr) {
				noError(t, syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4096))
				noError(t, syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1400))
			})
		}}
		conn, err := dialer.DialContext(ctx, network, address)
		return thinConn{conn, rate.NewLimiter(bytesPerSecond, 1400)}, err
	}
	return servertest.Join(t, cfg)
}

// feedAge waits for the next notice of the time, and returns how old it is.
func feedAge(t testing.TB, p *servertest.Player) time.Duration {
	sent, err := strconv.ParseFloat(servertest.Await(p, func(n client.Notice) bool { return n.Name == "time" }).Data, 64)
	noError(t, err)
	return time.Since(time.UnixMilli(int64(sent * 1000)))
}

// The NPCs' steps are five times what the link carries, and --feed-budget is too high to thin them.
// The test is not parallel: its link is a goroutine that must wake on time, or it carries far less than it should.
func TestAThinLinkGetsAThinnedViewAndKeepsItsFeed(t *testing.T) {
	s := proctest.Serve(t, "--world", proctest.World(t, map[string]string{"game.lua": stampede}), "--feed-budget", "1000")
	p := joinThinly(t, s, 16_000)
	for range 32 {
		feedAge(t, p)
	}
	if again := s.Metric("superserver_resyncs_total"); again != 0 {
		t.Errorf("it fell behind, and got %v more snapshots", again)
	}
}

// BenchmarkThinLink reports how old the feed gets at 256 kbit/s, in the first 25 s after a login.
func BenchmarkThinLink(b *testing.B) {
	s := proctest.Serve(b, "--world", proctest.World(b, map[string]string{"game.lua": stampede}))
	var first, later time.Duration
	for b.Loop() {
		p := joinThinly(b, s, 32_000)
		for i := range 100 {
			if age := feedAge(b, p); i < 12 {
				first = max(first, age)
			} else {
				later = max(later, age)
			}
		}
	}
	b.ReportMetric(first.Seconds()*1000, "oldest-ms-in-first-3s")
	b.ReportMetric(later.Seconds()*1000, "oldest-ms-later")
}
