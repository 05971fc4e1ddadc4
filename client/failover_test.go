package client

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
)

// ailing is the second name of a front door. It stands for a server in trouble.
const ailing = "game.test:1"

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// twoDoors grants logins at game.test. The ailing server is reached by dial, or else answers by handler.
func twoDoors(t *testing.T, dial dialer, handler http.HandlerFunc) Config {
	cfg := frontDoor(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Host == ailing {
			handler(w, r)
		} else {
			grantLogin(w, r)
		}
	})
	reach := cfg.Dial
	cfg.Server, cfg.Dial = ailing+",game.test", func(ctx context.Context, network, address string) (net.Conn, error) {
		if address == ailing && dial != nil {
			return dial(ctx, network, address)
		}
		return reach(ctx, network, "game.test:9733")
	}
	return cfg
}

// gateInOrder tries the servers in the order in which they are written.
func gateInOrder(t *testing.T, cfg *Config) *gate {
	errConfig := cfg.complete()
	g, errGate := newGate(*cfg)
	if err := errors.Join(errConfig, errGate); err != nil {
		t.Fatal(err)
	}
	g.servers, _ = parseServers(cfg.Server)
	t.Cleanup(func() { time.Sleep(2 * requestTimeout) }) // for abandoned connections to end
	return g
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func TestAServerInTroubleGivesWayToTheNext(t *testing.T) {
	refused := func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("refused") }
	vanished := func(ctx context.Context, _, _ string) (net.Conn, error) { <-ctx.Done(); return nil, ctx.Err() }
	frozen := func(context.Context, string, string) (net.Conn, error) { near, _ := net.Pipe(); return near, nil }
	for name, c := range map[string]struct {
		dial    dialer
		handler http.HandlerFunc
		byToken bool
		costs   time.Duration
	}{
		"stopped":             {dial: refused},
		"busy or draining":    {handler: refuse(503, login.Busy)},
		"full":                {handler: refuse(503, login.Full)},
		"a proxy alone":       {handler: refuse(502, "")},
		"vanished":            {dial: vanished, costs: 2 * time.Second},
		"frozen":              {dial: frozen, costs: 2 * time.Second},
		"hangs on a token":    {handler: hang, byToken: true, costs: 3 * time.Second},
		"hangs on a password": {handler: hang, costs: 6 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cfg := twoDoors(t, c.dial, c.handler)
				if c.byToken {
					cfg.Password, cfg.Token = "", "t"
				}
				g, start := gateInOrder(t, &cfg), time.Now()
				if _, err := g.admit(t.Context(), firstAttempt(&cfg)); err != nil || time.Since(start) != c.costs {
					t.Errorf("%v after %v", err, time.Since(start))
				}
			})
		})
	}
}

func TestAWrongPasswordIsNotTriedOnTheNextServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := twoDoors(t, nil, refuse(401, login.WrongCredentials))
		if _, err := gateInOrder(t, &cfg).admit(t.Context(), firstAttempt(&cfg)); !errors.Is(err, ErrWrongPassword) {
			t.Errorf("got %v", err)
		}
	})
}

func TestWhenEveryServerIsSlowOneIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := frontDoor(t, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(passwordWait + time.Second)
			grantLogin(w, r)
		})
		cfg.Server = "game.test,game.test"
		if _, err := gateInOrder(t, &cfg).admit(t.Context(), firstAttempt(&cfg)); err != nil {
			t.Error(err)
		}
	})
}

func TestPlayersSpreadOverTheServers(t *testing.T) {
	firsts := map[string]int{}
	for range 200 {
		g, err := newGate(Config{Server: "a,b,c"})
		if err != nil {
			t.Fatal(err)
		}
		firsts[g.servers[0].Hostname()]++
	}
	if len(firsts) != 3 {
		t.Errorf("first choices: %v", firsts)
	}
}

func TestAReturningClientHurriesAndThenSparesTheServer(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile         http.HandlerFunc
		shortest, longest time.Duration // of the late pauses
	}{
		"away":          {refuse(502, ""), 2 * time.Second, 8 * time.Second},
		"asks for 20 s": {refuse(503, login.Busy), 20 * time.Second, 28 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var mu sync.Mutex
				var tries []time.Time
				cfg := frontDoor(t, func(w http.ResponseWriter, r *http.Request) {
					mu.Lock()
					defer mu.Unlock()
					tries = append(tries, time.Now())
					c.meanwhile(w, r)
				})
				player, start := &Client{gate: gateInOrder(t, &cfg), token: "t"}, time.Now()
				ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
				defer cancel()
				player.rejoin(ctx, new(absence), grant{token: "t"})

				mu.Lock()
				defer mu.Unlock()
				last := start
				for _, try := range tries {
					into, pause := last.Sub(start), try.Sub(last)
					if into < 20*time.Second && pause > 2*time.Second || into > 30*time.Second && pause < c.shortest || pause > c.longest {
						t.Errorf("a pause of %v, %v into the absence", pause, into)
					}
					last = try
				}
				if time.Since(last) > c.longest {
					t.Errorf("it gave up after %d tries", len(tries))
				}
			})
		})
	}
}
