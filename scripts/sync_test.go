package scripts_test

import (
	"context"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// A Lua test cannot drop a feed, so this one is in Go.
func TestAReturningFeedIsSentWhatIsPrivateAgain(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	var feed atomic.Pointer[net.Conn]
	cfg := s.ClientConfig("ana")
	cfg.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil && network == "tcp" && address == s.Config.Feed {
			feed.Store(&conn)
		}
		return conn, err
	}
	ana, ben := servertest.Join(t, cfg), s.Join("ben")
	for _, activity := range []string{"duel", "trade"} {
		ana.Do(activity, map[string]any{"with": ben.Self().ID})
		ben.Do(activity, map[string]any{"with": ana.Self().ID})
	}
	notice(ana, "trade") // the last that was sent so far
	seen := len(ana.Seen)

	(*feed.Load()).Close()
	notice(ana, "trade")
	again := map[string]string{}
	for _, h := range ana.Seen[seen:] {
		if n, ok := h.(client.Notice); ok {
			again[n.Name] = n.Data
		}
	}
	if again["status"] == "" || again["spells"] == "" || strings.Count(again["duel"], `"hand":`) != 1 {
		t.Errorf("after the feed returned, the notices were %v", again)
	}
}
