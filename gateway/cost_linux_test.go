package gateway_test

import (
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// walker is a client that has no goroutine and allocates nothing.
type walker struct {
	*rig
	peer      *cryptoudp.Peer
	server    cryptoudp.Path
	udp, feed net.Conn
	buffer    []byte
}

// newWalker steps until its datagrams go by UDP.
func (r *rig) newWalker(character uint64) *walker {
	session := must(r.Admit(character, uncounted))
	w := &walker{rig: r, server: cryptoudp.Path{Remote: netip.MustParseAddrPort(r.events)}, udp: r.dial(nil, "udp", r.events), buffer: make([]byte, 1500)}
	w.peer = must(cryptoudp.NewPeer(cryptoudp.Config{Session: cryptoudp.Session(session.ID), Key: session.Key, Remote: w.server.Remote, Timeout: time.Hour}, time.Now()))
	w.step() // rejected, as it has no feed yet
	w.feed, _ = r.greet(nil, session, 0)
	readFrame(w.feed)
	w.step()
	return w
}

// step returns once it has the verdict.
func (w *walker) step() {
	if err := w.peer.Send(0, wire.AppendEvent(w.buffer[:0], &events.Event{Kind: events.KindWalk, Ref: 1})); err != nil {
		w.Fatal(err)
	}
	_ = w.udp.SetDeadline(time.Now().Add(time.Minute))
	for answered := false; !answered; {
		w.peer.Flush(time.Now(), func(_ cryptoudp.Path, datagram []byte) { must(w.udp.Write(datagram)) })
		_ = w.peer.Receive(time.Now(), w.server, w.buffer[:must(w.udp.Read(w.buffer))], func(uint8, []byte) { answered = true })
	}
}

func TestStepsAndViewsAllocateNothing(t *testing.T) {
	r := loopback(t, gateway.Config{})
	w := r.newWalker(1)
	var view, verdicts link.Down
	addView(&view, r.got(link.Join)[0].Session, false, tick(2), talk("one"), talk("two"))
	r.mu.Lock()
	r.instead = func(up *link.Up) {
		verdicts.Reset()
		for i := range up.Inputs {
			verdicts.AddVerdict(up.Inputs[i].Session, 0, &wire.Verdict{Ref: 1, Accepted: true})
		}
		r.manager.Send(&verdicts)
	}
	r.mu.Unlock()
	junk := []byte("junk")
	for name, run := range map[string]func(){
		"a step": w.step,
		"junk":   func() { must(w.udp.Write(junk)); w.step() },
		"a view": func() { r.manager.Send(&view); must(w.feed.Read(w.buffer)) },
	} {
		if n := testing.AllocsPerRun(200, run); n != 0 {
			t.Errorf("%s takes %v allocations", name, n)
		}
	}
}

func memoryInUse() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc + m.StackInuse)
}

func TestAPlayerTakesUnder20KiB(t *testing.T) {
	const players = 250
	r := loopback(t, gateway.Config{})
	r.newWalker(players + 1)
	before, goroutines := memoryInUse(), runtime.NumGoroutine()
	for i := range uint64(players) {
		r.newWalker(i + 1) // its two sockets stay, and are counted too
	}
	each := (memoryInUse() - before) / players
	t.Logf("%d bytes for each player", each)
	if extra := runtime.NumGoroutine() - goroutines; each > 20<<10 || extra > players+5 {
		t.Errorf("%d bytes for each player, and %d goroutines", each, extra)
	}
}

// BenchmarkFanOut times a tick for 200 viewers, each of 25 ranges, and their reading of it.
func BenchmarkFanOut(b *testing.B) {
	r := loopback(b, gateway.Config{Workers: 1})
	var walkers []*walker
	var down link.Down
	records := [][]byte{tick(2)}
	for id := range events.EntityID(24) {
		records = append(records, (&wire.Move{ID: id, DX: 0.5}).Append(nil))
	}
	addView(&down, 0, false, records...)
	down.Views = nil
	for i := range 200 {
		walkers = append(walkers, r.newWalker(uint64(i+1)))
		down.Views = append(down.Views, link.View{Session: r.got(link.Join)[i].Session, End: uint32(len(records))})
	}
	b.ReportAllocs()
	for b.Loop() {
		r.manager.Send(&down)
		for _, w := range walkers {
			must(w.feed.Read(w.buffer))
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(walkers)), "ns/view")
}

// BenchmarkWorkers reports the CPU that a tick for 320 viewers takes, their reading included, by the number of shards.
func BenchmarkWorkers(b *testing.B) {
	for _, workers := range []int{1, 2, 4, 16} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			r := loopback(b, gateway.Config{Workers: workers})
			var down link.Down
			var walkers []*walker
			for i := range 320 {
				walkers = append(walkers, r.newWalker(uint64(i+1)))
				addView(&down, r.got(link.Join)[i].Session, false, tick(2), talk("one"))
			}
			before := processTime()
			for b.Loop() {
				r.manager.Send(&down)
				for _, w := range walkers {
					must(w.feed.Read(w.buffer))
				}
			}
			b.ReportMetric(float64(processTime()-before)/float64(b.N*len(walkers)), "cpu-ns/view")
		})
	}
}

func processTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
