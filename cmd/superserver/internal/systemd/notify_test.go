//go:build unix

package systemd

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"path/filepath"
	"testing"
)

func TestWatchdogIsFedOnlyWhileAlive(t *testing.T) {
	path := filepath.Join(t.TempDir(), "n")
	socket, err := net.ListenPacket("unixgram", path)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	t.Setenv("NOTIFY_SOCKET", path)
	t.Setenv("WATCHDOG_USEC", "4000")
	n, checks := Notifier{Log: slog.New(slog.DiscardHandler)}, 0
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	n.Watchdog(ctx, func() error {
		if checks++; checks == 1 {
			return nil
		} else if checks == 4 {
			stop()
		}
		return errors.New("stalled")
	})
	n.Reloading()
	for _, want := range []string{"WATCHDOG=1", "RELOADING=1"} {
		got := make([]byte, 64)
		if size, _, err := socket.ReadFrom(got); err != nil || string(got[:size]) != want {
			t.Fatalf("got %q, %v; want %s", got[:size], err, want)
		}
	}
}
