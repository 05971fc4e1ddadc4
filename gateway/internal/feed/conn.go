package feed

import (
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// Conn is an attached connection. Its session's owner writes to it; a goroutine
// takes over the writing only while the socket does not keep up.
type Conn struct {
	Session uint64

	door   *Door
	socket net.Conn
	cipher wire.FeedCipher // of a feed
	web    *webSocket      // of a WebSocket

	raw     syscall.RawConn       // nil if every write needs the goroutine
	attempt func(fd uintptr) bool // writes what it can of unsent
	unsent  []byte

	// A batch of writes needs a feed's descriptor, and holds fdLock so that Close cannot free it meanwhile.
	// A WebSocket joins no batch, since its carrier may close the socket without that lock.
	fdLock sync.Mutex
	fd     int // -1 if there is none, or no longer

	backlog atomic.Int64 // bytes given to the goroutine and not yet written

	mu        sync.Mutex
	pending   []byte
	writing   bool // the goroutine is running
	notify    bool // it reports when it has drained
	finishing bool
}

func newConn(door *Door, socket net.Conn, session uint64, cipher *wire.FeedCipher) *Conn {
	c := &Conn{Session: session, door: door, socket: socket, fd: -1}
	if cipher != nil {
		c.cipher = *cipher
	}
	if tcp, ok := socket.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(kernelBuffer) // only a saving
		if raw, err := tcp.SyscallConn(); err == nil && writesAtOnce {
			if c.raw = raw; cipher != nil {
				_ = raw.Control(func(fd uintptr) { c.fd = int(fd) }) // a closed one has none
			}
			c.attempt = func(fd uintptr) bool {
				c.unsent = c.unsent[writeAtOnce(fd, c.unsent):]
				return true
			}
		}
	}
	return c
}

// Prefetch loads what the next frame needs.
func (c *Conn) Prefetch() { c.cipher.Prefetch() }

// write sends data with one system call, or queues it. Whatever error stops
// that call meets the goroutine too, which deals with it.
func (c *Conn) write(data []byte) {
	if c.raw != nil && c.backlog.Load() == 0 {
		c.unsent = data
		_ = c.raw.Write(c.attempt)
		if data, c.unsent = c.unsent, nil; len(data) == 0 {
			return
		}
	}
	c.account(len(data))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending = append(c.pending, data...)
	if !c.writing {
		c.writing = true
		c.door.writers.Go(c.drain)
	}
}

// lockDescriptor reports whether the next bytes may be written straight to fd. If so, it holds fdLock.
func (c *Conn) lockDescriptor() bool {
	if c.fdLock.Lock(); c.fd >= 0 && c.backlog.Load() == 0 {
		return true
	}
	c.fdLock.Unlock()
	return false
}

func (c *Conn) account(n int) {
	c.backlog.Add(int64(n))
	c.door.pending.Add(int64(n))
}

func (c *Conn) drain() {
	for {
		c.mu.Lock()
		data, notify, finishing := c.pending, c.notify, c.finishing
		if c.pending = nil; len(data) == 0 {
			c.writing, c.notify = false, false
			c.mu.Unlock()
			if finishing {
				c.closeWrite()
			} else if notify {
				c.door.host.Drained(c)
			}
			return
		}
		c.mu.Unlock()
		for len(data) > 0 {
			n := min(len(data), tightPending) // in pieces, so that the backlog shows progress
			if _, err := c.socket.Write(data[:n]); err != nil {
				c.Close() // the reader reports the loss
				n = len(data)
			}
			c.account(-n)
			data = data[n:]
		}
	}
}

// room is how many more bytes may be queued. It is negative for a slow feed.
func (c *Conn) room() int64 { return c.limit() - c.backlog.Load() }

func (c *Conn) limit() int64 {
	if c.door.pending.Load() > pendingBudget {
		return tightPending
	}
	return maxPending
}

// unacknowledged is how many bytes have yet to reach the client, here and in the kernel.
func (c *Conn) unacknowledged() int64 {
	queued := 0
	if c.raw != nil {
		_ = c.raw.Control(func(fd uintptr) { queued = kernelQueue(fd) }) // a closed socket holds none
	}
	return c.backlog.Load() + int64(queued)
}

func (c *Conn) roundTrip() (least time.Duration) {
	if c.raw != nil {
		_ = c.raw.Control(func(fd uintptr) { least = leastRoundTrip(fd) })
	}
	return least
}

// drained reports whether all is written. If not, the host is told when it is.
func (c *Conn) drained() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notify = c.writing
	return !c.writing
}

// finish closes the connection once what was written has left, within finishTimeout.
func (c *Conn) finish() {
	_ = c.socket.SetDeadline(time.Now().Add(finishTimeout)) // the reader then closes
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.finishing = true; !c.writing {
		c.closeWrite()
	}
}

// closeWrite leaves the reader running, because closing a socket with unread
// input resets it, and a reset can destroy the last frames.
func (c *Conn) closeWrite() {
	if half, ok := c.socket.(interface{ CloseWrite() error }); !ok || half.CloseWrite() != nil {
		c.Close()
	}
}

// Remote returns the client's address.
func (c *Conn) Remote() netip.AddrPort {
	if c.web != nil {
		return c.web.Remote()
	}
	return remote(c.socket)
}

func remote(socket net.Conn) netip.AddrPort {
	tcp, _ := socket.RemoteAddr().(*net.TCPAddr)
	address := tcp.AddrPort() // zero for another kind of socket
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

// Close drops the connection and all that it has not written.
func (c *Conn) Close() {
	c.fdLock.Lock()
	c.fd = -1
	c.fdLock.Unlock()
	c.socket.Close()
}
