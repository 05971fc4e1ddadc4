package gateway_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// padded returns a talk record of about size bytes that reads as its number.
func padded(number, size int) []byte { return talk(fmt.Sprint(number) + strings.Repeat(".", size)) }

func TestViewsAndNoticesWaitForTheSnapshotAfterEachAttach(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.login(1)
		r.ignore(link.Join, link.Resync)
		var earlier *feed
		for i, asked := range []link.InputKind{link.Join, link.Resync} {
			f := c.attach(uint32(i))
			r.awaitInputs(asked, 1)
			c.show(tick(1), talk("early"))
			c.notify(1, "")
			var down link.Down
			addView(&down, c.handle(), true, snapshot())
			r.manager.Send(&down)
			c.show(tick(2), talk("a"), talk("b"))
			f.expect("welcome", "end", fmt.Sprint("notice ", i+1), "a", "b")
			if earlier != nil {
				earlier.awaitEnd()
			}
			earlier = f
		}
		equal(r, "joins", len(r.got(link.Join)), 1)
		equal(r, "feeds", r.Stats().Feeds, 1)
		equal(r, "discarded", r.Stats().Drops["view_unsynced"], 2)
	})
}

func TestEachViewerGetsItsOwnRangesOfSharedRecordsInOneWrite(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		var down link.Down
		var clients []*client
		for i := range 200 { // all behind one address, and more than one slice for each shard
			clients = append(clients, r.login(uint64(i+1)))
			clients[i].attach(0).expect("welcome", "end")
		}
		addView(&down, 0, false, tick(5), talk("all"), talk("0"), talk("1"))
		down.Views = nil
		for i, c := range clients {
			first := uint32(len(down.Ranges))
			down.Ranges = append(down.Ranges, down.Ranges[0], down.Ranges[1], down.Ranges[2+i%2])
			down.Views = append(down.Views, link.View{Session: c.handle(), First: first, End: first + 3})
		}
		synctest.Wait()
		before := r.Stats().FeedWrites
		r.manager.Send(&down)
		clear(down.Data) // the batch is the sender's again
		synctest.Wait()  // and no time passes, in which a heartbeat could fall due
		equal(r, "writes", r.Stats().FeedWrites-before, 200)
		for i, c := range clients {
			c.feed.expect("all", fmt.Sprint(i%2))
		}
	})
}

func TestAViewLargerThanAFrameIsSplitBetweenRecordsThatKeepTheirTick(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.play(1)
		var records []byte
		var want []string
		for i := range 200 {
			records, want = append(records, padded(i, i*163)...), append(want, fmt.Sprint(i))
		}
		c.show(tick(9), records)
		c.feed.expect(want...)
		c.notify(1, "")
		c.feed.expect("notice 1")
		for _, frame := range c.feed.worldFrames()[1:] {
			if len(frame) > 0 && !bytes.HasPrefix(frame, tick(9)) {
				r.Fatalf("a frame begins with %x", frame[:4])
			}
		}
	})
}

func TestARecordThatFitsNoFrameIsCountedAndSkipped(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		c.show(tick(2), talk("before"), padded(0, 70_000), talk("after"))
		c.notify(1, strings.Repeat("1", 70_000))
		c.notify(1, "")
		c.feed.expect("before", "after", "notice 1")
		equal(r, "counted", r.Stats().Drops["record_oversized"], 2)
	})
}

func TestOnlyAnIdleFeedGetsHeartbeats(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		time.Sleep(10 * time.Second)
		equal(r, "idle frames", len(c.feed.worldFrames()), 1+3)
		equal(r, "a heartbeat's bytes", len(c.feed.worldFrames()[1]), 0)
		for range 5 {
			c.show(tick(2), talk("busy"))
			time.Sleep(2 * time.Second)
		}
		equal(r, "busy frames", len(c.feed.worldFrames()), 1+3+5)
	})
}

func TestAReturningFeedGetsTheNoticesItMissedOrAGap(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		returns := func(last uint32, want ...string) {
			r.Helper()
			f := c.attach(last)
			f.expect(append([]string{"welcome", "end"}, want...)...)
			time.Sleep(time.Second)
			equal(r, "further records", len(f.unread()), 0)
		}
		leaves := func() {
			c.feed.conn.Close()
			r.await("the loss", func() bool { return r.Stats().Feeds == 0 })
		}
		c.notify(3, "")
		c.feed.expect(notices(1, 3)...)
		c.host.KillStreams()
		c.notify(2, "")
		returns(3, notices(4, 5)...)
		returns(5)
		returns(1<<32 - 1) // more than there have been

		leaves()
		c.notify(1000, "")
		time.Sleep(time.Hour / 6) // unsent notices do not age
		returns(5, append([]string{"gap 749"}, notices(750, 1005)...)...)
		leaves()
		c.notify(10, strings.Repeat("1", 30_000))
		returns(1005, append([]string{"gap 1011"}, notices(1012, 1015)...)...)
		time.Sleep(3 * time.Minute)
		returns(1014, "gap 1015")
		equal(r, "leaves", len(r.got(link.Leave)), 0)
	})
}

func TestAHealthyReaderGetsAllOfABurst(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.login(1)
		r.ignore(link.Join)
		f := c.attach(0)
		r.awaitInputs(link.Join, 1)
		c.notify(1000, "") // as from a script that runs on entry
		r.await("the notices", func() bool { return r.Stats().Notices == 1000 })
		var down link.Down
		addView(&down, c.handle(), true, snapshot())
		r.manager.Send(&down)
		f.expect(append([]string{"welcome", "end"}, notices(1, 1000)...)...)

		c.notify(5000, strings.Repeat("1", 1000))
		c.show(tick(2), talk("meanwhile"))
		r.await("the burst", func() bool { return len(f.unread()) == 5001 })
		got := slices.DeleteFunc(f.unread(), func(s string) bool { return s == "meanwhile" })
		equal(r, "all in order", slices.Equal(got, notices(1001, 6000)), true)
		equal(r, "resyncs", r.Stats().Resyncs, 0)
	})
}

func TestAStalledReaderCostsBoundedMemoryDelaysNobodyAndResyncs(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		stalled, healthy := r.play(1), r.play(2)
		resume := func() { stalled.host.StopReading(false) }
		if r.network == nil {
			stalled.reading.Lock()
			resume = stalled.reading.Unlock
		} else {
			stalled.host.StopReading(true)
		}
		ticks := 0
		for ; r.Stats().Drops["view_slow_feed"] < 50 && ticks < 2000; ticks++ {
			stalled.show(tick(ticks), padded(ticks, 30_000))
			stalled.notify(1, "")
			healthy.show(tick(ticks), padded(ticks, 0))
			healthy.feed.expect(fmt.Sprint(ticks))
		}
		stats := r.Stats()
		stalled.send(0, steps(1)...)
		stalled.awaitVerdicts(1)
		resume()
		if stats.PendingBytes < 1<<19 || stats.PendingBytes > 3<<19 || stats.Resyncs != 0 {
			r.Errorf("while stalled: %+v", stats)
		}

		last := fmt.Sprint("notice ", ticks)
		r.await("a snapshot and the notices", func() bool {
			got := stalled.feed.unread()
			return slices.Contains(got, "end") && slices.Contains(got, last)
		})
		var views, numbered []string
		for _, word := range stalled.feed.unread() {
			if strings.HasPrefix(word, "notice") {
				numbered = append(numbered, word)
			} else {
				views = append(views, word)
			}
		}
		equal(r, "notices once and in order", slices.Equal(numbered, notices(1, ticks)), true)
		for i, word := range views[:slices.Index(views, "welcome")] {
			equal(r, "views before the snapshot have no hole", word, fmt.Sprint(i))
		}
		equal(r, "resyncs", len(r.got(link.Resync)), 1)
		r.await("the memory back", func() bool { return r.Stats().PendingBytes == 0 })
	})
}

func TestAGatewayThatIsBehindCombinesTicksAndPastABoundResyncs(t *testing.T) {
	simulated(t, gateway.Config{Workers: 1}, func(r *rig) {
		c := r.play(1)
		// The manager's receive function runs on the shard's goroutine, and so holds it up.
		whileHeldUp := func(send func()) {
			r.mu.Lock()
			r.during = send
			r.mu.Unlock()
			c.send(0, steps(1)...)
		}
		before := r.Stats().FeedWrites
		whileHeldUp(func() {
			for i := range 5 {
				c.show(tick(i), padded(i, 0))
			}
		})
		c.feed.expect("0", "1", "2", "3", "4")
		equal(r, "writes", r.Stats().FeedWrites-before, 1)

		var queued int
		whileHeldUp(func() {
			var down link.Down
			addView(&down, c.handle()+1, false, make([]byte, 1<<20)) // another session's
			for range 40 {
				r.manager.Send(&down)
			}
			c.show(tick(6), talk("lost"))
			queued = r.Stats().QueuedBytes
		})
		c.feed.expect("welcome", "end")
		if queued > 18<<20 || r.Stats().Drops["view_queue"] < 20 {
			r.Errorf("%d bytes were queued; %v", queued, r.Stats().Drops)
		}

		whileHeldUp(func() { c.notify(70, strings.Repeat("1", 1<<20)) })
		c.awaitClose(cryptoudp.ReasonOverloaded)
	})
}

func TestAttachingOverAndOverCostsFewSnapshots(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		for range 15 {
			c.attach(0)
		}
		time.Sleep(20 * time.Millisecond)
		equal(r, "resyncs at once", len(r.got(link.Resync)), 5)
		c.feed.expect("welcome", "end") // the last is owed one, and gets it later
		for range 30 {
			c.attach(0)
		}
		r.awaitDrops("feed_attach_rate", 15)
	})
}

func TestOnlyAValidAttachReplacesAFeed(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.play(1)
		unknown, _ := r.greet(c.host, gateway.Session{ID: c.session.ID + 1}, 0)
		equal(r, "answer", readFrame(unknown).Command(), wire.FrameRefused)
		forged, _ := r.greet(c.host, gateway.Session{ID: c.session.ID}, 0)
		equal(r, "answer", len(readFrame(forged)), 0)
		for _, junk := range []string{"GET / HTTP/1.1\r\n\r\n", "\x01\x05\x00\x00", "\x01\x02\xff\xff" + strings.Repeat("x", 3000)} {
			conn := r.dial(c.host, "tcp", r.feed)
			readFrame(conn)
			must(conn.Write([]byte(junk)))
			equal(r, "answer", len(readFrame(conn)), 0)
		}
		r.awaitDrops("feed_malformed", 3)
		c.show(tick(2), talk("still here"))
		c.feed.expect("still here")

		c.do(func() { must(c.feed.conn.Write(must(c.feed.cipher.Seal(nil, 99, []byte("from a newer client"))))) })
		c.show(tick(3), talk("and here"))
		c.feed.expect("and here")
		must(c.feed.conn.Write(append([]byte{1, 5, 0, 20}, make([]byte, 20)...)))
		c.feed.awaitEnd()
		equal(r, "forged", r.Stats().Drops["feed_forged"], 2)
		equal(r, "sessions", r.Stats().Sessions, 1)
	})
}

func TestATunnelIsReadNoFasterThanItsRate(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		conn, cipher := r.greet(r.newHost(), must(r.Admit(1, uncounted)), 0)
		var flood []byte
		for range 8000 {
			flood = must(cipher.Seal(flood, wire.FrameDatagram, []byte("junk")))
		}
		began := time.Now()
		must(conn.Write(flood))
		r.awaitDrops("datagram_length", 8000)
		if took := time.Since(began); took < 3*time.Second || took > 5*time.Second {
			r.Errorf("reading took %v", took)
		}
	})
}
