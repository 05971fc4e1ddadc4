package wstest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Script is the world that PlayThroughCuts needs.
const Script = `
event "tally" {
  args = { n = "integer", pad = "string" },
  run = function(player, args)
    player:send("tallied", args.n)
    return player:add("runs", 1)
  end,
}
`

// fuse is a connection that is cut after so many bytes in either direction. The
// cut may fall in the middle of a TLS record, a frame or a part.
type fuse struct {
	net.Conn
	mu     sync.Mutex
	left   int
	silent bool // the server is not told
}

func (f *fuse) light(bytes int, silent bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.left, f.silent = bytes, silent
}

// burn returns how many of n bytes get through.
func (f *fuse) burn(n int) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	n = min(n, f.left)
	f.left -= n
	return n
}

func (f *fuse) blow() error {
	if !f.silent {
		f.Close()
	}
	return net.ErrClosed
}

func (f *fuse) Read(p []byte) (int, error) {
	if f.burn(1) == 0 {
		return 0, f.blow()
	}
	n, err := f.Conn.Read(p)
	return f.burn(n), err
}

func (f *fuse) Write(p []byte) (int, error) {
	n, err := f.Conn.Write(p[:f.burn(len(p))])
	if n < len(p) {
		err = f.blow()
	}
	return n, err
}

// ledger is what a client must remember across its connections.
type ledger struct {
	t      testing.TB
	random *rand.Rand
	sent   [][]byte // every event's part

	replies, notices, verdicts uint32
	snapshots                  int // on this connection
}

// PlayThroughCuts plays one session in a world with Script, and cuts its connection
// at random bytes, at least so many times. Each event must run once and in order,
// with one verdict and one notice, and each connection must start with a snapshot.
func PlayThroughCuts(t testing.TB, to Target, name string, seed uint64, cuts int) {
	t.Helper()
	l := &ledger{t: t, random: rand.New(rand.NewPCG(seed, 0))}
	var line *fuse
	dial := to.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	to.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := dial(ctx, network, address)
		line = &fuse{Conn: socket, left: 1 << 30}
		return line, err
	}
	c := to.LogIn(t, name)
	c.Send(wire.AppendPart(nil, wire.PartEnter, nil))
	for l.snapshots == 0 {
		part, err := c.Next()
		if err != nil {
			t.Fatal(err)
		}
		l.take(part)
	}
	session := c.Answer.PlayReply
	for cut := 0; ; cut++ {
		last := cut == cuts
		if !last {
			line.light(l.random.IntN(1<<(6+l.random.IntN(10))), l.random.IntN(2) == 0)
		}
		var err error
		if cut > 0 {
			err = c.TryAsk(login.Resume{Session: session.Session, Secret: session.Secret, Replies: l.replies, Notice: l.notices})
		}
		switch {
		case websocket.CloseStatus(err) == wire.CloseTryLater:
			time.Sleep(time.Second / 2) // the rate of resumes
			cut--
		case err == nil && c.Answer.Code != "":
			t.Fatalf("seed %d: resume %d was refused: %+v", seed, cut, c.Answer.Failure)
		case err == nil:
			err = l.play(c, last)
		}
		if last && cut == cuts {
			if err != nil || l.verdicts == 0 {
				t.Fatalf("seed %d: with %d verdicts for %d events: %v", seed, l.verdicts, len(l.sent), err)
			}
			return
		}
		c, l.snapshots = to.Open(t), 0
	}
}

// play goes on until the connection is cut or, on the last, until all is answered.
func (l *ledger) play(c *Conn, last bool) error {
	for _, part := range l.sent[c.Answer.Events:] {
		c.Send(part)
	}
	for !last || l.snapshots == 0 || int(min(l.verdicts, l.notices)) < len(l.sent) {
		for !last && len(l.sent) < int(min(l.verdicts, l.notices))+40 && l.random.IntN(8) > 0 {
			n := len(l.sent) + 1
			l.sent = append(l.sent, Game(uint32(n), "tally", fmt.Sprintf(`{"n":%d,"pad":"%s"}`, n, strings.Repeat("x", l.random.IntN(200)))))
			c.Send(l.sent[n-1])
		}
		part, err := c.Next()
		if err != nil {
			return err
		}
		if l.take(part); part.Kind == wire.PartAck || l.random.IntN(10) == 0 {
			c.Send(wire.AppendNumberPart(nil, wire.PartAck, l.replies))
		}
	}
	return nil
}

func (l *ledger) take(part wire.Record) {
	var verdict wire.Verdict
	var notice wire.Notice
	switch part.Kind {
	case wire.PartReply:
		if l.replies++; verdict.Parse(part.Body) != nil {
			return
		}
		if l.verdicts++; verdict.Ref != l.verdicts || verdict.Reply != strconv.Itoa(int(l.verdicts)) {
			l.t.Fatalf("verdict %d is %+v", l.verdicts, verdict)
		}
	case wire.RecordNotice:
		if l.notices++; notice.Parse(part) != nil || notice.Number != l.notices || notice.Data != strconv.Itoa(int(l.notices)) || l.snapshots == 0 {
			l.t.Fatalf("notice %d is %+v, after %d snapshots", l.notices, notice, l.snapshots)
		}
	case wire.RecordSnapshotEnd:
		l.snapshots++
	case wire.RecordNoticeGap, wire.PartClosed:
		l.t.Fatalf("after %d verdicts came a part of kind %d: %q", l.verdicts, part.Kind, part.Body)
	}
}
