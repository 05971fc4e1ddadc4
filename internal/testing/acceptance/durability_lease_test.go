//go:build unix

package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestSecondServerRefusesToRunBesideALiveOne(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 2, "")
		stop := b.flow("trade", b.traders...)
		second := proctest.NewServer(t, b.Flags...)
		if second.TryStart() {
			t.Fatal("two servers run on one database")
		}
		failsInOneLine(t, second.Wait(), 1, "another server", fmt.Sprint("process ", b.Pid()), "stop it")
		b.awaitPayments(10)
		stop()
		b.auditLive()
		expectNoFaults(b.t, b.Server)
	})
}

func TestFrozenServerIsReplacedAndCannotWriteWhenItWakes(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 2, "")
		old, payer, payee := b.Server, b.traders[0].player.Load(), b.traders[1]

		// The server freezes with one trade on its way to the database, and another in its socket.
		release := blockCommits(t, url)
		first, second := b.newPayment(b.traders[0], payee), b.newPayment(b.traders[0], payee)
		committing, err := payer.Send("trade", first)
		noError(t, err)
		servertest.Eventually(t, "the verdict is held", func() bool { return old.Metric(`superserver_held{zone="east"}`) > 0 })
		old.Freeze()
		release()
		unread, err := payer.Send("trade", second)
		noError(t, err)
		first.outcome, second.outcome = refused, refused // neither may ever be stored

		b.Server = proctest.Serve(t, old.Flags...)
		b.join(b.traders...)
		stop := b.flow("trade", b.traders...)
		b.awaitPayments(20)
		old.Thaw()
		result := old.Wait()
		b.awaitPayments(20)
		stop()

		lines := strings.Split(strings.TrimSpace(result.Stderr), "\n")
		result.Stderr = lines[len(lines)-1] + "\n"
		failsInOneLine(t, result, 1, "another server has taken over", "run one server")
		if payer.Verdict(committing, nil).Accepted || payer.Verdict(unread, nil).Accepted {
			t.Error("the replaced server confirmed a trade")
		}
		b.auditLive()
		expectNoFaults(b.t, b.Server)
	})
}
