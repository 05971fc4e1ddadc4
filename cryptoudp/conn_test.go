package cryptoudp

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// lossySocket drops a share of what is written to it.
type lossySocket struct {
	net.PacketConn
	random *rand.Rand
	loss   float64
}

func (s lossySocket) WriteTo(b []byte, to net.Addr) (int, error) {
	if s.random.Float64() < s.loss {
		return len(b), nil
	}
	return s.PacketConn.WriteTo(b, to)
}

func connPair(t *testing.T, loss float64) (client, server *Conn) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
	cfg := Config{Session: 7, Key: Key{1}, Timeout: time.Minute}
	start := func(role Role) *Conn {
		socket, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		cfg.Role = role
		c, err := NewConn(lossySocket{socket, rand.New(rand.NewPCG(1, uint64(role))), loss}, cfg)
		if err != nil {
			t.Fatal(err)
		}
		cfg.Remote = socket.LocalAddr().(*net.UDPAddr).AddrPort()
		t.Cleanup(func() {
			_ = socket.Close()
			_ = c.Close()
		})
		return c
	}
	server = start(Server)
	return start(Client), server
}

// produce sends numbered messages, waiting while the queue is full, and then closes.
func produce(c *Conn, count, size int) <-chan error {
	done := make(chan error, 1)
	go func() {
		message := make([]byte, size)
		for i := 0; i < count; {
			binary.BigEndian.PutUint32(message, uint32(i))
			if err := c.Send(1, message); err == nil {
				i++
			} else if errors.Is(err, ErrQueueFull) {
				<-time.After(ms)
			} else {
				done <- err
				return
			}
		}
		done <- c.Close()
	}()
	return done
}

func consume(t *testing.T, c *Conn, count, size int) {
	for i := range count {
		channel, message, err := c.Receive(t.Context())
		if err != nil || channel != 1 || len(message) != size || binary.BigEndian.Uint32(message) != uint32(i) {
			t.Fatalf("message %d: channel %d, %d bytes, %v", i, channel, len(message), err)
		}
	}
	if _, _, err := c.Receive(t.Context()); !errors.Is(err, ErrClosed) {
		t.Fatalf("after the last message: %v", err)
	}
}

func TestConnDeliversOverLossySockets(t *testing.T) {
	client, server := connPair(t, 0.1)
	done := produce(server, 30, 3000)
	consume(t, client, 30, 3000)
	if err := <-done; err != nil || server.Stats().Resends == 0 {
		t.Errorf("%v, %+v", err, server.Stats())
	}
}

func TestConnMakesTheSenderWaitForASlowReader(t *testing.T) {
	client, server := connPair(t, 0)
	done := produce(client, 50, MaxMessage)
	for server.Dropped()[ErrWindow] == 0 {
		select {
		case err := <-done:
			t.Fatalf("the sender never waited: %v", err)
		case <-time.After(ms):
		}
	}
	consume(t, server, 50, MaxMessage)
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestConnEndsWithItsSocketAndReportsWhatWasLeft(t *testing.T) {
	client, _ := connPair(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := client.Receive(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Receive: %v", err)
	}
	if err := errors.Join(client.Send(0, nil), client.socket.Close()); err != nil {
		t.Fatal(err)
	}
	if err := client.Close(); !errors.Is(err, ErrClosed) {
		t.Errorf("Close: %v", err)
	}
}

func TestConnRefusesAConnectedSocket(t *testing.T) {
	_, server := connPair(t, 0)
	socket, err := net.DialUDP("udp", nil, server.socket.LocalAddr().(*net.UDPAddr))
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	if _, err := NewConn(socket, Config{Role: Server}); err == nil {
		t.Error("no error")
	}
}
