package handshake

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
)

func returning(token string, to any) string {
	return fmt.Sprintf(`%s,"return_to":%v}`, strings.TrimSuffix(token, "}"), to)
}

func TestOnlyTheNewestLoginMayBeReturnedTo(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		token := f.join()
		numbered := func(want uint64, body string) {
			t.Helper()
			if got := f.expect("200", login.LoginPath, body).Login; got != want {
				t.Errorf("%s gave login %d, want %d", body, got, want)
			}
		}
		numbered(1, returning(token, 1))
		numbered(1, returning(token, 1)) // the reply may have been lost

		f.locked(func() { f.refuse = ErrFull })
		f.expect("503 full", login.LoginPath, token)
		f.locked(func() { f.refuse = nil })
		numbered(1, returning(token, 1))

		numbered(2, token)
		if f.expect("409 replaced", login.LoginPath, returning(token, 1)); f.admitted != 5 {
			t.Errorf("the gateway made %d sessions", f.admitted)
		}
		numbered(3, returning(token, 70)) // as after a backup was restored

		numbered(4, ana)
		f.expect("409 replaced", login.LoginPath, returning(token, 3))
		f.expect("401 bad_token", login.LoginPath, returning(token, 4))
		f.expect("401 bad_token", login.LoginPath, token)
		for _, body := range []string{returning(ana, 4), returning(token, -1), returning(token, `"4"`)} {
			if a := f.expect("400 bad_request", login.LoginPath, body); !strings.Contains(a.Message, "return_to") {
				t.Errorf("%s: %s", body, a.Message)
			}
		}
	})
}

func TestAKickThatIsStoredLateStillPutsItsClientOut(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		token := f.join()
		kicks := accounts.NewKicks(f.cfg.Store, f.cfg.Log)
		kicks.Add(1, 1, strings.Repeat("é", 200))
		f.expect("200", login.LoginPath, returning(token, 1))

		release := f.holdDatabase()
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go kicks.Run(ctx)
		time.Sleep(time.Minute)
		release()
		time.Sleep(time.Second)
		text := strings.Repeat("é", 127)
		f.locked(func() {
			if len(f.ended) != 1 || f.ended[0] != "1 kicked: "+text {
				t.Errorf("ended: %q", f.ended)
			}
		})
		if a := f.expect("403 kicked", login.LoginPath, returning(token, 1)); a.Reason != text || f.logged("cannot store a kick") != 1 {
			t.Errorf("%+v, with %d warnings", a, f.logged("cannot store a kick"))
		}

		f.ok(f.cfg.Store.SweepAccountChanges(ctx, time.Now()))
		f.expect("403 kicked", login.LoginPath, returning(token, 1))
	})
}

func TestABansReasonHasItsOwnFieldAndStaysInTheMessage(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		token := f.join()
		for reason, message := range map[string]string{"": "the account is banned", "gold: sold": "the account is banned: gold: sold"} {
			f.ok(f.operator.Ban(t.Context(), "Ana", reason))
			for _, body := range []string{ana, token, returning(token, 1)} {
				if a := f.expect("403 banned", login.LoginPath, body); a.Reason != reason || a.Message != message {
					t.Errorf("%s gave %+v", body, a.Failure)
				}
			}
		}
	})
}
