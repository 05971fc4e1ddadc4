package java_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

// simulation lends Java players sockets on a simulated network with the real
// server. Fake time stands still while the test reads the Java program's pipe,
// and so moves only when Simulation.java asks to sleep.
type simulation struct {
	t        *testing.T
	start    time.Time
	network  *testnet.Network
	server   *servertest.Server
	web      *http.Client
	machines map[string]*machine
	arrivals chan arrival
	hosts    int
}

type machine struct {
	*testnet.Host
	udp       net.Conn
	frames    chan []byte
	closeFeed context.CancelFunc
}

// An arrival is a datagram if Feed is 0. Otherwise it is bytes on the feed of that number, or with none its end.
type arrival struct {
	Who   string
	Feed  int
	Bytes string
}

func newSimulation(t *testing.T) *simulation {
	s := &simulation{t: t, start: time.Now(), network: testnet.New(1), machines: map[string]*machine{}, arrivals: make(chan arrival, 1024)}
	s.server = servertest.StartOn(t, s.network.Host("127.0.0.1", "localhost"), server.Config{World: world(t)})
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(read(t, s.server.CAFile())))
	s.web = &http.Client{Transport: &http.Transport{
		DialContext: s.network.Host(s.newIP()).Dial, TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
	}}
	return s
}

func (s *simulation) newIP() string {
	s.hosts++
	return fmt.Sprintf("10.0.0.%d", s.hosts)
}

func (s *simulation) answer(r request) any {
	if r.Do == "sleep" {
		return s.sleep(time.Duration(r.Numbers[0]))
	}
	if s.machines[r.Who] == nil {
		s.machines[r.Who] = &machine{Host: s.network.Host(s.newIP())}
	}
	m := s.machines[r.Who]
	switch r.Do {
	case "/v1/register", "/v1/login":
		return s.post(r.Do, r.Text)
	case "send":
		s.send(r.Who, s.unhex(r.Text))
	case "open":
		s.openFeed(r.Who, int(r.Numbers[0]))
	case "write":
		m.frames <- s.unhex(r.Text)
	case "close":
		m.closeFeed()
	case "conditions":
		m.SetConditions(testnet.Conditions{Delay: time.Duration(r.Numbers[0]), Jitter: time.Duration(r.Numbers[1]), Loss: r.Numbers[2]})
	case "block UDP", "unblock UDP":
		m.BlockUDP(r.Do == "block UDP", r.Do == "block UDP")
	case "limit UDP":
		m.LimitUDP(int(r.Numbers[0]), int(r.Numbers[1]))
	case "outage", "mend":
		m.SetOutage(r.Do == "outage")
	case "move":
		m.Move(s.newIP())
	case "rebind":
		m.Rebind(m.IP().String())
	case "new NAT":
		m.Rebind(s.newIP())
	case "kill feed":
		m.KillStreams()
	case "restart":
		s.server.Restart()
	case "time":
		return time.Now().UnixMilli()
	default:
		s.t.Fatalf("no such request: %q", r.Do)
	}
	return nil
}

func (s *simulation) unhex(text string) []byte {
	bytes, err := hex.DecodeString(text)
	must(s.t, err)
	return bytes
}

// sleep lasts until a time since the start, or until something arrives.
func (s *simulation) sleep(until time.Duration) map[string]any {
	arrived := []arrival{}
	select {
	case a := <-s.arrivals:
		arrived = append(arrived, a)
	case <-time.After(until - time.Since(s.start)):
	}
	for len(s.arrivals) > 0 {
		arrived = append(arrived, <-s.arrivals)
	}
	return map[string]any{"now": time.Since(s.start), "arrived": arrived}
}

func (s *simulation) post(route, body string) (reply map[string]any) {
	response, err := s.web.Post(s.server.URL()+route, "application/json", strings.NewReader(body))
	must(s.t, err)
	defer response.Body.Close()
	must(s.t, json.NewDecoder(response.Body).Decode(&reply))
	return reply
}

func (s *simulation) send(who string, datagram []byte) {
	m := s.machines[who]
	if m.udp == nil {
		conn, err := m.Dial(s.t.Context(), "udp", s.server.Addrs().Events.String())
		must(s.t, err)
		m.udp = conn
		go s.forward(s.t.Context(), conn, arrival{Who: who})
	}
	if _, err := m.udp.Write(datagram); err != nil {
		m.udp = nil
	}
}

func (s *simulation) openFeed(who string, number int) {
	ctx, cancel := context.WithCancel(s.t.Context())
	m, frames, address := s.machines[who], make(chan []byte, 1024), s.server.Addrs().Feed.String()
	m.frames, m.closeFeed = frames, cancel
	go func() {
		from := arrival{Who: who, Feed: number}
		conn, err := m.Dial(ctx, "tcp", address)
		if err != nil {
			s.arrivals <- from
			return
		}
		go func() {
			s.forward(ctx, conn, from)
			s.arrivals <- from
		}()
		for {
			select {
			case frame := <-frames:
				_, _ = conn.Write(frame)
			case <-ctx.Done():
				return
			}
		}
	}()
}

// forward reports what a connection reads, and closes it when ctx ends.
func (s *simulation) forward(ctx context.Context, conn net.Conn, from arrival) {
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	buffer := make([]byte, 4096)
	for n, err := conn.Read(buffer); err == nil; n, err = conn.Read(buffer) {
		from.Bytes = hex.EncodeToString(buffer[:n])
		s.arrivals <- from
	}
}
