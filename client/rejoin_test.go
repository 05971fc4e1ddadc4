package client

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
)

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestOnlyTheServersOwnWordStopsAClientFromReturning(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile http.HandlerFunc
		final     error
	}{
		"a proxy that has lost its route": {meanwhile: answer(404, "404 page not found")},
		"a proxy that throttles":          {meanwhile: answer(429, "slow down")},
		"a proxy's firewall":              {meanwhile: answer(403, "<h1>Forbidden</h1>")},
		"a maintenance page":              {meanwhile: answer(200, "<h1>Back soon</h1>")},
		"a redirect to one":               {meanwhile: refuse(302, "")},
		"a ban":                           {refuse(403, login.Banned), ErrBanned},
		"a revoked token":                 {refuse(401, login.BadToken), ErrBadToken},
		"a server that refuses version 1": {refuse(400, login.WrongProtocol), ErrWrongProtocol},
		"a server that grants version 2":  {answer(200, `{"protocol":2}`), ErrWrongProtocol},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var away atomic.Bool
				player, err := Login(t.Context(), frontDoor(t, func(w http.ResponseWriter, r *http.Request) {
					if away.Load() {
						c.meanwhile(w, r)
					} else {
						grantLogin(w, r)
					}
				}))
				if err != nil {
					t.Fatal(err)
				}
				defer player.Close()
				away.Store(true)
				time.Sleep(time.Minute) // there is no gateway, so the session times out
				away.Store(false)
				time.Sleep(time.Minute)
				if err, sessions := player.Err(), player.Stats().Sessions; !errors.Is(err, c.final) || (sessions > 1) != (c.final == nil) {
					t.Errorf("%v after %d sessions", err, sessions)
				}
			})
		})
	}
}

func TestNothingFollowsTheFinalClosedEvenInAFullQueue(t *testing.T) {
	c := &Client{mirror: newMirror(0, false, false)}
	for range maxQueued {
		c.mirror.playout.tell(Talk{})
	}
	c.end(Closed{Reason: "kicked", Final: true})
	var last Happening
	for h, ok := c.Poll(); ok; h, ok = c.Poll() {
		last = h
	}
	if _, ok := last.(Closed); !ok {
		t.Errorf("the last happening is %#v", last)
	}
}
