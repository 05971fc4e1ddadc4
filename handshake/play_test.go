package handshake

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/wstest"
	"github.com/superserver/superserver/internal/websock"
)

// echoing stands in for the gateway: it answers the login, and returns each message.
func echoing(cfg Config) Config {
	cfg.Wiring.Play = []websock.Subprotocol{{Name: login.Subprotocol, Open: func(c *websock.Conn, _ uint64, reply login.PlayReply) error {
		go func() {
			defer c.Close(1000, "")
			for err := c.WriteText(must(json.Marshal(reply))); err == nil; {
				var message []byte
				if message, _, err = c.Read(); err == nil {
					err = c.Write(message)
				}
			}
		}()
		return nil
	}}}
	return cfg
}

func (f *fixture) target(ip string) wstest.Target {
	return wstest.Target{URL: "https://game.example:9733", CAFile: f.caFile, Dial: f.network.Host(ip).Dial}
}

func (f *fixture) expectClose(c *wstest.Conn, want int) {
	f.t.Helper()
	if _, code := c.End(); code != want {
		f.t.Errorf("the close code is %d, want %d", code, want)
	}
}

func TestAFirstMessageIsAnsweredAsHTTPSWouldBe(t *testing.T) {
	bubble(t, echoing(Config{}), func(t *testing.T, f *fixture) {
		to := f.target("198.51.100.2")
		for _, step := range [][2]string{
			{ana, login.WrongCredentials},
			{`{"name":"Ana","password":"short","register":true}`, login.BadPassword},
			{`{"name":"Ana","password":"correct horse","register":true}`, ""},
			{`{"name":"Ana","password":"correct horse","register":true}`, ""},
			{`{"name":"Ana","password":"another horse","register":true}`, login.NameTaken},
			{`{"name":"Ana","password":"correct horse","register":"yes"}`, login.BadRequest},
			{`{"token":"t","protocol":2}`, login.WrongProtocol},
			{`{"token":"t"}`, login.BadToken},
			{`{"session":"01","secret":"s"}`, login.NoSession},
			{`[]`, login.BadRequest},
		} {
			c := to.Ask(t, json.RawMessage(step[0]))
			if c.Answer.Code != step[1] || (c.Answer.Token != "") != (step[1] == "") {
				t.Fatalf("%s gave %+v", step[0], c.Answer)
			}
			if step[1] != "" {
				f.expectClose(c, wire.CloseRefused)
			}
		}
		if got := f.Stats().Requests; got["registered"] != 1 || got["password_login"] != 2 || got[login.BadRequest] != 2 {
			t.Errorf("the counts are %v", got)
		}
	})
}

func TestGuessesOnAWebSocketAreThrottledWithThoseByHTTPS(t *testing.T) {
	bubble(t, echoing(Config{}), func(t *testing.T, f *fixture) {
		f.join()
		to, guess := f.target("198.51.100.2"), login.Request{Name: "Ana", Password: "wrong horse"}
		for tries := 0; ; tries++ {
			if c := to.Ask(t, guess); c.Answer.Code == login.TooManyAttempts && c.Answer.RetryAfter > 0 {
				break
			} else if tries > 100 {
				t.Fatalf("the last guess got %+v", c.Answer)
			}
		}
		f.client.Transport.(*http.Transport).CloseIdleConnections()
		f.client.Transport.(*http.Transport).DialContext = to.Dial
		f.expect("429 too_many_attempts", login.LoginPath, ana)
	})
}

func TestAFirstMessageThatIsLateLargeOrBinaryGetsItsCloseCode(t *testing.T) {
	bubble(t, echoing(Config{}), func(t *testing.T, f *fixture) {
		to, began := f.target("198.51.100.2"), time.Now()
		if f.expectClose(to.Open(t), wire.CloseNoLogin); time.Since(began) != 10*time.Second {
			t.Errorf("a silent connection was kept for %v", time.Since(began))
		}

		c := to.Ask(t, login.Request{Token: strings.Repeat("x", 16<<10)})
		if f.expectClose(c, wire.CloseTooLarge); c.Answer.Code != login.TooLarge {
			t.Errorf("a large one got %+v", c.Answer)
		}

		c = to.Open(t)
		c.Send([]byte(ana))
		f.ok(c.ReadAnswer())
		if f.expectClose(c, wire.CloseRefused); !strings.Contains(c.Answer.Message, "as text") {
			t.Errorf("a binary one got %+v", c.Answer)
		}
	})
}

func TestWebSocketsCountAgainstTheLoginUntilTheyHaveLoggedIn(t *testing.T) {
	bubble(t, echoing(Config{MaxConnections: 8}), func(t *testing.T, f *fixture) {
		to, flooder := f.target("198.51.100.2"), f.target("203.0.113.1")
		var players []*wstest.Conn
		for range 10 {
			players = append(players, to.LogIn(t, "Ana"))
		}
		// The login is patient with a rush for 10 s, and after that makes room at once.
		for range 9 {
			flooder.Open(t)
		}
		waiting := to.Open(t)
		var flood []*wstest.Conn
		for range 40 {
			flood = append(flood, flooder.Open(t))
			if open := f.Stats().Connections; open > 8 {
				t.Fatalf("%d connections are open", open)
			}
		}
		f.expectClose(flood[20], wire.CloseTryLater)
		if f.ok(waiting.TryAsk(json.RawMessage(ana))); waiting.Answer.Token == "" {
			t.Errorf("a player amid the flood got %+v", waiting.Answer)
		}
		for _, c := range players {
			c.Send(wire.AppendPart(nil, wire.PartEnter, nil))
			c.Await(wire.PartEnter)
		}
	})
}

func TestALoginWhoseWebSocketHasClosedAdmitsNobody(t *testing.T) {
	bubble(t, echoing(Config{}), func(t *testing.T, f *fixture) {
		f.expect("201", login.RegisterPath, ana)
		c := f.target("198.51.100.2").Open(t)
		f.ok(c.Write(t.Context(), websocket.MessageText, []byte(ana)))
		time.Sleep(hashTime / 2)
		c.Raw.Close()
		time.Sleep(time.Second)
		f.locked(func() {
			if f.admitted != 0 {
				t.Error("it was admitted")
			}
		})
	})
}

func TestAMessageRightBehindTheLoginIsKept(t *testing.T) {
	bubble(t, echoing(Config{}), func(t *testing.T, f *fixture) {
		token, c := f.join(), f.target("198.51.100.2").Open(t)
		f.ok(c.Write(t.Context(), websocket.MessageText, []byte(token)))
		c.Send(wire.AppendPart(nil, wire.PartEnter, nil))
		f.ok(c.ReadAnswer())
		c.Await(wire.PartEnter)
	})
}

func TestThePlayRouteNamesItsSubprotocolToARequestWithoutIt(t *testing.T) {
	bubble(t, echoing(Config{}), func(t *testing.T, f *fixture) {
		if a := f.send(http.MethodGet, login.PlayPath, ""); a.status != http.StatusBadRequest || !strings.Contains(a.Message, login.Subprotocol) {
			t.Errorf("got %+v", a)
		}
	})
}

func TestAPageFromAnyOriginMayLogInWithoutCredentials(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		for method, want := range map[string]string{http.MethodOptions: "204 * Content-Type  ", http.MethodPost: "401 *  Retry-After "} {
			r := must(http.NewRequest(method, "https://game.example:9733"+login.LoginPath, strings.NewReader(ana)))
			r.Header.Set("Origin", "https://elsewhere.example")
			r.Header.Set("Access-Control-Request-Method", http.MethodPost)
			response, err := f.client.Do(r)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			got := fmt.Sprint(response.StatusCode)
			for _, name := range []string{"Allow-Origin", "Allow-Headers", "Expose-Headers", "Allow-Credentials"} {
				got += " " + response.Header.Get("Access-Control-"+name)
			}
			if got != want {
				t.Errorf("%s gave %q, want %q", method, got, want)
			}
		}
	})
}
