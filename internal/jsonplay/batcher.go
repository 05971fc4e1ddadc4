package jsonplay

import (
	"sync"

	"github.com/superserver/superserver/internal/websock"
)

const (
	// batchBytes are written without waiting for the end of the tick's lines.
	batchBytes = 16 << 10
	// kernelBuffer keeps the system from hoarding megabytes for a stalled reader, with a ping behind them.
	kernelBuffer = 256 << 10
)

// batcher gathers a WebSocket's messages, so that a tick's lines cost one system
// call and not one each. One goroutine calls write and flush, and waits in them
// for the client. Other goroutines' frames, such as pings, join the batch if there is one.
type batcher struct {
	conn *websock.Conn

	mu        sync.Mutex
	gathering bool
	batch     []byte
}

func newBatcher(conn *websock.Conn) *batcher {
	b := &batcher{conn: conn}
	if tcp, ok := conn.Socket().(interface{ SetWriteBuffer(int) error }); ok {
		_ = tcp.SetWriteBuffer(kernelBuffer) // the system's own size works too
	}
	conn.Divert(b)
	return b
}

func (b *batcher) write(message []byte) error {
	b.mu.Lock()
	b.gathering = true
	b.mu.Unlock()
	if err := b.conn.WriteText(message); err != nil || !b.Behind() {
		return err
	}
	return b.flush()
}

func (b *batcher) flush() error {
	for {
		b.mu.Lock()
		batch := b.batch
		b.batch, b.gathering = nil, len(batch) > 0
		b.mu.Unlock()
		if len(batch) == 0 {
			return nil
		}
		if _, err := b.conn.Socket().Write(batch); err != nil {
			return err
		}
	}
}

// Put implements websock.Outlet.
func (b *batcher) Put(data []byte) {
	b.mu.Lock()
	gathering := b.gathering
	if gathering {
		b.batch = append(b.batch, data...)
	}
	b.mu.Unlock()
	if gathering {
		return
	}
	if _, err := b.conn.Socket().Write(data); err != nil {
		_ = b.conn.Socket().Close() // the reader reports it
	}
}

// Behind implements websock.Outlet.
func (b *batcher) Behind() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.batch) >= batchBytes
}
