package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/testing/testnet"
)

// frontDoor serves HTTPS at game.test, and nothing else, for answers that are
// hard to draw from a real server.
func frontDoor(t *testing.T, handler http.HandlerFunc) Config {
	network, dir := testnet.New(1), t.TempDir()
	pair, errPair := certs.Development(dir, "game.test")
	listener, errListen := network.Host("192.0.2.1", "game.test", "alias.test").Listen(":9733")
	if err := errors.Join(errPair, errListen); err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(tls.NewListener(listener, pair.TLSConfig())) }()
	t.Cleanup(func() { _ = server.Close() })
	return Config{Server: "game.test", CAFile: filepath.Join(dir, "ca.pem"), Name: "ana", Password: "a long password", Dial: network.Host("192.0.2.2").Dial}
}

func refuse(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "20")
		w.Header().Set("Location", "https://game.test:9733/elsewhere")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(login.Failure{Code: code, Message: "two\nlines\x1b[2J"})
	}
}

func grantLogin(w http.ResponseWriter, _ *http.Request) {
	_ = json.NewEncoder(w).Encode(login.Reply{
		Protocol: 1, Session: "0123456789abcdef", Key: make([]byte, 16), Token: "t", Events: "game.test:9731", Feed: "game.test:9732",
	})
}

func TestEachFailedLoginGivesAnErrorThatAGameCanShow(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		change  func(*Config)
		want    error
		says    string
	}{
		"full":          {handler: refuse(503, login.Full), want: ErrFull},
		"throttled":     {handler: refuse(429, login.TooManyAttempts), want: ErrBusy},
		"banned":        {handler: refuse(403, login.Banned), want: ErrBanned, says: "two lines"},
		"ban's reason":  {handler: answer(403, `{"error":"banned","message":"other words","reason":"gold"}`), want: ErrBanned, says: "(gold)"},
		"an older ban":  {handler: answer(403, `{"error":"banned","message":"the account is banned: gold"}`), want: ErrBanned, says: "(gold)"},
		"protocol":      {handler: refuse(400, login.WrongProtocol), want: ErrWrongProtocol},
		"redirect":      {handler: refuse(307, ""), want: ErrWrongProtocol, says: "307"},
		"a web server":  {handler: refuse(200, ""), want: ErrWrongProtocol},
		"a proxy alone": {handler: refuse(502, ""), want: ErrUnreachable},
		"a busy proxy":  {handler: refuse(429, ""), want: ErrBusy},
		"no feed":       {handler: grantLogin, want: ErrUnreachable, says: "game.test:9732"},
		"no server":     {change: func(c *Config) { c.Server = "game.test:1" }, want: ErrUnreachable},
		"unknown CA":    {change: func(c *Config) { c.CAFile, c.CAs = "", x509.NewCertPool() }, want: ErrUntrusted, says: "ca.pem"},
		"another name":  {change: func(c *Config) { c.Server = "alias.test" }, want: ErrUntrusted, says: "host name"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cfg := frontDoor(t, c.handler)
				if c.change != nil {
					c.change(&cfg)
				}
				_, err := Connect(t.Context(), cfg)
				if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) || strings.ContainsAny(err.Error(), "\n\x1b") {
					t.Errorf("got %q", err)
				}
			})
		})
	}
}

func TestAPortThatIsNotTheLoginsIsNamedAsSuchAndPassedOver(t *testing.T) {
	for name, greeting := range map[string]string{"feed": "\x01\x01\x00\x10sixteen  randoms", "admin": "HTTP/1.1 400 Bad Request\r\n\r\n"} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cfg := frontDoor(t, refuse(401, login.WrongCredentials))
				dial := cfg.Dial
				cfg.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
					if address != "game.test:1" {
						return dial(ctx, network, address)
					}
					near, far := net.Pipe()
					go func() { _, _ = io.Copy(io.Discard, far) }()
					go func() { _, _ = io.WriteString(far, greeting) }()
					return near, nil
				}
				cfg.Server = "game.test:1"
				if _, err := Login(t.Context(), cfg); !errors.Is(err, ErrWrongProtocol) || !strings.Contains(err.Error(), defaultPort) {
					t.Errorf("alone: %v", err)
				}
				cfg.Server += ",game.test"
				if _, err := Login(t.Context(), cfg); !errors.Is(err, ErrWrongPassword) {
					t.Errorf("before the real one: %v", err)
				}
			})
		})
	}
}

func TestLoginWaitsAsAskedIfItsContextAllows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, requests := time.Now(), 0
		cfg := frontDoor(t, func(w http.ResponseWriter, r *http.Request) {
			if requests++; time.Since(start) < 20*time.Second {
				refuse(503, login.Full)(w, r)
				return
			}
			grantLogin(w, r)
		})
		cfg.Server = "game.test:1, game.test"
		hurried, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		if _, err := Login(hurried, cfg); !errors.Is(err, ErrFull) || time.Since(start) != 0 {
			t.Errorf("in a hurry: %v after %v", err, time.Since(start))
		}
		c, err := Login(t.Context(), cfg)
		if err != nil || requests != 3 {
			t.Fatalf("%v after %d requests", err, requests)
		}
		start = time.Now()
		if err := c.Close(); err == nil || time.Since(start) != closeTimeout {
			t.Errorf("closing without a gateway gave %v after %v", err, time.Since(start))
		}
	})
}
