package feed

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"testing"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// The sockets fill up, so writes are taken whole, in part and not at all. One is closed half-way.
func TestEachFeedGetsItsBytesInOrderWhetherOrNotWritesAreBatched(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for _, batched := range []bool{true, false} {
		var door Door
		var c Composer
		if !batched {
			c.Close()
		} else if !c.batch.ready() {
			t.Skip("this system has no io_submit")
		}
		var conns []*Conn
		var clients []net.Conn
		for range maxBatch + 6 {
			client, err := net.Dial("tcp", listener.Addr().String())
			if err != nil {
				t.Fatal(err)
			}
			defer client.Close()
			socket, err := listener.Accept()
			if err != nil {
				t.Fatal(err)
			}
			defer socket.Close()
			conns, clients = append(conns, newConn(&door, socket, 0, new(wire.FeedCipher))), append(clients, client)
		}
		sent, random := make([][]byte, len(conns)), rand.NewChaCha8([32]byte{})
		for round := range 20 {
			if round == 2 {
				conns[0].Close()
			}
			for i, conn := range conns {
				data := make([]byte, 1+i*i*i/4)
				_, _ = random.Read(data)
				c.gathered = append(c.gathered, gatheredWrite{conn, len(c.data), len(c.data) + len(data)})
				c.data, sent[i] = append(c.data, data...), append(sent[i], data...)
			}
			c.Scatter()
		}
		if door.pending.Load() == 0 {
			t.Error("no socket filled up")
		}
		for i := 1; i < len(conns); i++ {
			got := make([]byte, len(sent[i]))
			if _, err := io.ReadFull(clients[i], got); err != nil || !bytes.Equal(got, sent[i]) {
				t.Fatalf("batched %v: feed %d got other bytes: %v", batched, i, err)
			}
		}
		door.writers.Wait()
		c.Close()
	}
}
