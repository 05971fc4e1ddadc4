package jsonplay_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/jsonplay"
	"github.com/superserver/superserver/internal/protocol/rates"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

// socket is a client that knows only WebSocket and JSON.
type socket struct {
	*websocket.Conn
	t       *testing.T
	beneath net.Conn // its TLS
	lines   []string
}

func dial(t *testing.T, s *servertest.Server, first string) *socket {
	t.Helper()
	cas, err := certs.Pool(s.CAFile())
	if err != nil {
		t.Fatal(err)
	}
	c, connect := &socket{t: t}, s.ClientConfig("").Dial
	if connect == nil {
		connect = new(net.Dialer).DialContext
	}
	transport := &http.Transport{DialTLSContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := connect(ctx, network, address)
		c.beneath = tls.Client(conn, &tls.Config{RootCAs: cas, ServerName: "127.0.0.1"})
		return c.beneath, err
	}}
	//nolint:bodyclose // the connection is the body
	c.Conn, _, err = websocket.Dial(t.Context(), s.URL()+"/v1/play", &websocket.DialOptions{
		HTTPClient: &http.Client{Transport: transport}, Subprotocols: []string{jsonplay.Subprotocol},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.CloseNow() })
	c.SetReadLimit(65535) // as in Godot
	c.say(first)
	return c
}

func enter(t *testing.T, s *servertest.Server, name string) *socket {
	t.Helper()
	c := dial(t, s, fmt.Sprintf(`{"name":%q,"password":%q,"register":true}`, name, servertest.Password))
	c.await(`"type":"welcome"`)
	return c
}

func (c *socket) say(messages ...string) {
	c.t.Helper()
	for _, message := range messages {
		if err := c.Write(c.t.Context(), websocket.MessageText, []byte(message)); err != nil {
			c.t.Fatal(err)
		}
	}
}

func (c *socket) next() (string, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), servertest.Patience)
	defer cancel()
	kind, message, err := c.Read(ctx)
	if err == nil && (kind != websocket.MessageText || !json.Valid(message) || !strings.HasPrefix(string(message), `{"type":"`)) {
		c.t.Fatalf("got %.200q", message)
	}
	if err == nil {
		c.lines = append(c.lines, string(message))
	}
	return string(message), err
}

// await reads up to the next line that holds the text.
func (c *socket) await(text string) string {
	c.t.Helper()
	for deadline := time.Now().Add(servertest.Patience); ; {
		line, err := c.next()
		if err != nil || time.Now().After(deadline) {
			c.t.Fatalf("no %s (%v) in:\n%.4000s", text, err, strings.Join(c.lines, "\n"))
		}
		if strings.Contains(line, text) {
			return line
		}
	}
}

// endsWith expects a last line, and then a close frame.
func (c *socket) endsWith(text string, code websocket.StatusCode) {
	c.t.Helper()
	c.await(text)
	if line, err := c.next(); websocket.CloseStatus(err) != code {
		c.t.Errorf("then came %q, %v; want the close code %d", line, err, code)
	}
}

// returning is the first message by which this client would come back.
func (c *socket) returning() string {
	var login struct {
		Token string
		Login int
	}
	_ = json.Unmarshal([]byte(c.lines[0]), &login)
	return fmt.Sprintf(`{"token":%q,"return_to":%d}`, login.Token, login.Login)
}

func TestASocketGetsTheLinesThatPlayPrints(t *testing.T) {
	input := []string{
		`{"event":"walk","x":0.5,"y":0}`, `{"event":"walk","x":90,"y":0}`, `{"event":"talk","text":"<hello>\u202e"}`, ``, `walk north`,
		`{"event":"cast","spell":"fire","target":1}`, `{"event":"count"}`, `{"event":"wave","confirm":false}`, `{"event":"interact","target":1}`,
		`{"event":"answer","choice":"no"}`, `{"event":"answer","choice":1}`, `{"event":"home"}`, `{"event":"logoff"}`,
	}
	var printed, sent []string
	inTown(t, func(t *testing.T, s *servertest.Server) {
		printed, _ = play(t, s, strings.NewReader(strings.Join(input, "\n")))
	})
	inTown(t, func(t *testing.T, s *servertest.Server) {
		c := enter(t, s, "ana")
		c.say(input...)
		c.endsWith(loggedOff, 4001)
		if expect(t, c.lines, `{"type":"login","protocol":1,`, `"welcome"`, `"walls"`); strings.Contains(c.lines[0], "secret") {
			t.Errorf("there is no resuming, yet the answer is %s", c.lines[0])
		}
		sent = slices.DeleteFunc(c.lines[1:], func(line string) bool { return strings.HasPrefix(line, `{"type":"walls"`) })
	})
	// Verdicts and the feed take different ways to `play`, so their order may differ.
	slices.Sort(printed)
	if slices.Sort(sent); len(printed) < 20 || !slices.Equal(printed, sent) {
		t.Errorf("play printed:\n%s\nthe socket got:\n%s", strings.Join(printed, "\n"), strings.Join(sent, "\n"))
	}
}

func TestARefusedLoginIsAnErrorLine(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		dial(t, s, `{"name":"ana","password":"not registered"}`).endsWith(`{"type":"error","error":"wrong_credentials"`, 4900)
		dial(t, s, `{"session":"0000000000000001","secret":"x"}`).endsWith(`{"type":"error","error":"no_session"`, 4900)
	})
}

func TestABadMessageIsNamedAndPlayGoesOn(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		c := enter(t, s, "ana")
		c.say(strings.Repeat("x", 1<<20), "{\xff}")
		if err := c.Write(t.Context(), websocket.MessageBinary, []byte(`{"event":"count"}`)); err != nil {
			t.Fatal(err)
		}
		c.say(`{"event":"count"}`)
		c.await(`"reply":{"count":1},"line":4`)
		expect(t, c.lines, `"line":1,"message":"the message is longer than the limit of 40960`, `"line":2,"message":"the line is not UTF-8`,
			`"line":3,"message":"the message is binary`)

		_, _ = c.beneath.Write([]byte{0x81, 0}) // a client's frame must be masked
		if _, err := c.next(); websocket.CloseStatus(err) != websocket.StatusProtocolError {
			t.Errorf("a broken frame brought %v", err)
		}
	})
}

func TestAFloodOfEventsMeetsTheSessionsRate(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		c := enter(t, s, "ana")
		for range 2 * rates.DefaultEvents * rates.EventBurstSeconds {
			c.say(`{"event":"wave","confirm":false}`)
		}
		c.say(slices.Repeat([]string{`{"event":"count"}`}, 10)...)
		c.await(`"reason":"rate_limited"`)
	})
}

func TestLargeRepliesNeverPileUpInTheGateway(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		c := enter(t, s, "ana")
		for range 5 { // in far less than a pulse, far more than the gateway keeps unacked
			c.say(slices.Repeat([]string{`{"event":"large"}`}, 20)...)
			for range 20 {
				c.await(`"ok":true,"reply":{"text":"aaa`)
			}
		}
	})
}

func TestAClientThatOnlyListensStaysLoggedInAndHearsHeartbeats(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		c := enter(t, s, "ana")
		for began := time.Now(); time.Since(began) < 2*time.Minute; {
			last := time.Now()
			if c.await(`{"type":"heartbeat"}`); time.Since(last) > 3*time.Second {
				t.Fatalf("a heartbeat took %v", time.Since(last))
			}
		}
		c.say(`{"event":"count"}`)
		c.await(`"reply":{"count":1}`)
	})
}

func TestAClientThatStopsReadingLosesItsSessionAndIsToldWhy(t *testing.T) {
	for name, owed := range map[string]string{
		"in a quiet world": `{"event":"count"}`,
		"with much unread": `{"event":"notify","args":{"count":200,"text":"` + strings.Repeat("a", 20_000) + `"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			inTown(t, func(t *testing.T, s *servertest.Server) {
				c := enter(t, s, "ana")
				c.say(owed)
				time.Sleep(11500 * time.Millisecond)
				if sessions := s.Metric("superserver_sessions"); sessions != 0 {
					t.Errorf("%v sessions are left", sessions)
				}
				c.endsWith(`{"type":"closed","reason":"timeout","detail":"the client answered no ping`, 4128)
				dial(t, s, c.returning()).await(`"welcome"`)
			})
		})
	}
}

func TestAClientThatReadsSlowlyStaysLoggedInThroughALongSnapshot(t *testing.T) {
	world := servertest.World(map[string]string{"rules.lua": rules + `
on("start", function() for _ = 1, 400 do zone:spawn("smith", 0, 0):show("text", string.rep("a", 5000)) end end)`})
	synctest.Test(t, func(t *testing.T) {
		c := enter(t, servertest.StartOn(t, testnet.New(1).Host("127.0.0.1"), server.Config{World: world}), "ana")
		for range 400 { // four times the timeout
			time.Sleep(100 * time.Millisecond)
			c.await(`"type":"enter"`)
		}
		c.say(`{"event":"count"}`)
		c.await(`"reply":{"count":1}`)
	})
}

func TestAClientThatNeverReadsAgainIsCutOff(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		c := enter(t, s, "ana")
		c.say(`{"event":"notify","args":{"count":200,"text":"` + strings.Repeat("a", 20_000) + `"}}`)
		time.Sleep(25 * time.Second)
		if n, _ := io.Copy(io.Discard, c.beneath); n > testnet.StreamBuffer {
			t.Errorf("the server still held %d bytes for it", n-testnet.StreamBuffer)
		}
	})
}

func TestACloseFrameLogsOffAndACutLeavesTheSessionToTimeOut(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		ben, ana, cy := s.Join("ben"), enter(t, s, "ana"), enter(t, s, "cy")
		servertest.Await(ben, func(e client.Enter) bool { return e.Name == "cy" })
		began := time.Now()
		_, _ = ana.Close(websocket.StatusGoingAway, ""), cy.CloseNow()
		for _, want := range []struct {
			name     string
			from, to time.Duration
		}{{"ana", 0, time.Second}, {"cy", 8 * time.Second, 11 * time.Second}} {
			left := servertest.Await(ben, func(client.Leave) bool { return true })
			if took := time.Since(began); left.Name != want.name || took < want.from || took > want.to {
				t.Errorf("%s left after %v; want %+v", left.Name, took, want)
			}
		}
	})
}

func TestEachEndOfASessionIsALineAndACloseCode(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		first := enter(t, s, "ana")
		second := enter(t, s, "ana")
		first.endsWith(`{"type":"closed","reason":"replaced"`, 4002)
		dial(t, s, first.returning()).endsWith(`"error":"replaced"`, 4900)

		second.say(`{"event":"kick"}`)
		second.endsWith(`{"type":"closed","reason":"kicked","detail":"go away"}`, 4003)

		third := enter(t, s, "ben")
		third.say(`{"event":"count"}`)
		third.await(`{"count":1}`)
		s.Restart()
		third.endsWith(`{"type":"closed","reason":"restart"`, 4129)
		back := dial(t, s, third.returning())
		back.say(`{"event":"count"}`) // it waits for the welcome
		back.await(`{"count":2}`)
	})
}

func TestWallsFollowEachWelcomeInLinesThatGodotCanTake(t *testing.T) {
	const side = 300
	tmx := func(width int, tiles string) string {
		return fmt.Sprintf(`<map width="%d" height="%[1]d" tilewidth="1" tileheight="1">
<layer name="walls" width="%[1]d" height="%[1]d"><data encoding="csv">%s</data></layer></map>`, width, tiles)
	}
	world := servertest.World(map[string]string{
		"rules.lua": rules[strings.Index(rules, `event "count"`):], "zones/a.tmx": tmx(2, "0,1,1,0"), "zones/b.tmx": tmx(side, strings.Repeat("0,1,", side*side/2)),
	})
	synctest.Test(t, func(t *testing.T) {
		c := enter(t, servertest.StartOn(t, testnet.New(1).Host("127.0.0.1"), server.Config{World: world}), "ana")
		if line, _ := c.next(); line != `{"type":"walls","min_x":0,"min_y":0,"width":2,"height":2,"runs":[1,2]}` {
			t.Errorf("after the welcome came %s", line)
		}
		c.say(`{"event":"go","args":{"zone":"b"}}`)
		c.await(`"zone":"b"`)
		var runs, want []int
		for more := true; more; {
			var walls struct {
				Runs []int
				More bool
			}
			_ = json.Unmarshal([]byte(c.await(`"width":300`)), &walls)
			runs, more = append(runs, walls.Runs...), walls.More
		}
		for tile := 1; tile < side*side; tile += 2 {
			want = append(want, tile, 1)
		}
		if !slices.Equal(runs, want) {
			t.Errorf("got %d numbers, want %d", len(runs), len(want))
		}

		// Escaped for a terminal, this would be six times as long.
		text := strings.Repeat("\x7f", 25_000)
		c.say(`{"event":"notify","args":{"count":1,"text":"` + text + `"}}`)
		c.await(text)
	})
}

func TestASocketIsToldOfWallsThatChange(t *testing.T) {
	world := servertest.World(map[string]string{"rules.lua": `event "door" { run = function(_, args) zone:block(-2046, -2048, args.shut) end }`})
	synctest.Test(t, func(t *testing.T) {
		c := enter(t, servertest.StartOn(t, testnet.New(1).Host("127.0.0.1"), server.Config{World: world}), "ana")
		for _, shut := range []bool{true, false} {
			c.say(fmt.Sprintf(`{"event":"door","args":{"shut":%v}}`, shut))
			c.await(fmt.Sprintf(`{"type":"wall_change","blocked":%v,"runs":[2,1]}`, shut))
		}
	})
}

func TestASocketPlaysInAClusterAndIsDrainedLikeAnySession(t *testing.T) {
	cfg := server.Config{
		NATS: proctest.StartNATS(t, "").URL(), Database: testdb.SQLite(t), Data: t.TempDir(), Role: server.RoleManager,
		World: servertest.World(map[string]string{"rules.lua": rules}),
	}
	servertest.Start(t, cfg)
	cfg.Role = server.RoleGateway
	here, there := servertest.Start(t, cfg), servertest.Start(t, cfg)
	servertest.Eventually(t, "both gateways are ready", func() bool { return here.Metric("superserver_ready")+there.Metric("superserver_ready") == 2 })
	token, err := admin.ReadToken(cfg.Data)
	if err != nil {
		t.Fatal(err)
	}
	ask := func(method, route, body string) string {
		request, _ := http.NewRequest(method, "http://"+here.Config.Admin+route, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Error(err)
			return ""
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		return string(answer)
	}

	c := enter(t, here, "ana")
	c.say(`{"event":"count"}`)
	c.await(`{"count":1}`)
	if players := ask(http.MethodGet, "/v1/players", ""); !strings.Contains(players, `"path":"websocket"`) {
		t.Errorf("the players are %s", players)
	}
	ask(http.MethodPost, "/v1/drain", `{"over_seconds":0}`)
	c.endsWith(`"reason":"restart","detail":"moving to another gateway"`, 4129)
	dial(t, here, c.returning()).endsWith(`"retry_after":`, 4900)
	back := dial(t, there, c.returning())
	back.say(`{"event":"count"}`)
	back.await(`{"count":2}`)
}
