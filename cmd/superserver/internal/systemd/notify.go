// Package systemd is the server's side of a systemd service: its sockets, its
// credentials, its state and its watchdog. Outside one, it does nothing.
//
// Its only state is the process's environment.
package systemd

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

// Supervised reports whether systemd awaits this process's notifications.
func Supervised() bool { return os.Getenv("NOTIFY_SOCKET") != "" }

// Journal reports whether standard error goes to the journal. The variable
// alone does not tell, because a desktop's terminals inherit it.
func Journal() bool {
	info, err := os.Stderr.Stat()
	return err == nil && info.Mode()&os.ModeSocket != 0 && os.Getenv("JOURNAL_STREAM") != ""
}

// Notifier tells systemd the service's state.
type Notifier struct{ Log *slog.Logger }

func (n Notifier) send(state string) {
	if _, err := daemon.SdNotify(false, state); err != nil {
		n.Log.Warn("cannot notify systemd", "error", err)
	}
}

// Ready ends a start or a reload. The status is for `systemctl status`.
func (n Notifier) Ready(status string) { n.send(daemon.SdNotifyReady + "\nSTATUS=" + status) }

// Reloading starts a reload.
func (n Notifier) Reloading() { n.send(daemon.SdNotifyReloading) }

// Stopping starts a stop, and asks to be given that long, whatever TimeoutStopSec says.
func (n Notifier) Stopping(patience time.Duration) {
	n.send(fmt.Sprintf("%s\nSTATUS=Stopping\nEXTEND_TIMEOUT_USEC=%d", daemon.SdNotifyStopping, patience.Microseconds()))
}

// feedsPerTimeout lets a few feeds come late on a busy machine.
const feedsPerTimeout = 4

// Watchdog feeds the service's watchdog whenever alive returns nil, until ctx
// ends. It returns at once if there is no watchdog.
func (n Notifier) Watchdog(ctx context.Context, alive func() error) {
	timeout, err := daemon.SdWatchdogEnabled(false)
	if err != nil {
		n.Log.Warn("cannot feed the watchdog", "error", err)
	}
	if timeout <= 0 {
		return
	}
	ticker := time.NewTicker(timeout / feedsPerTimeout)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if err := alive(); err != nil {
			n.Log.Error("not feeding the watchdog; systemd will restart the server unless it recovers", "cause", err)
		} else {
			n.send(daemon.SdNotifyWatchdog)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}
