package udp

import (
	"context"
	"net"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// batchInterval is how long datagrams gather between reads while they come
// faster than one in that time. A wake-up costs more than a datagram does.
const batchInterval = time.Millisecond

// batched reads and writes many datagrams to a system call.
//
// The runtime's poller wakes a thread for every datagram on a socket that it
// knows, whether or not anyone is reading. So the socket is taken away from it,
// and it watches instead an epoll instance that is armed only when traffic is thin.
type batched struct {
	fd       int
	is4      bool
	epoll    *os.File
	receiver Receiver

	mu    sync.Mutex // held while reading
	in    *messages
	batch [batchSize]Datagram
}

// openBatched returns nil, and leaves conn usable, if the system refuses any step.
func openBatched(conn *net.UDPConn, receiver Receiver) Socket {
	b := &batched{fd: -1, receiver: receiver, in: newMessages()}
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil
	}
	if raw.Control(func(fd uintptr) { b.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }) != nil || err != nil {
		return nil
	}
	if b.configure(boundAddress(conn).IsUnspecified()) != nil {
		b.Close()
		return nil
	}
	conn.Close()
	return b
}

func (b *batched) configure(wildcard bool) error {
	domain, err := unix.GetsockoptInt(b.fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err != nil {
		return err
	}
	b.is4 = domain == unix.AF_INET
	if wildcard {
		level, option := unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO // covers IPv4 on a dual-stack socket
		if b.is4 {
			level, option = unix.IPPROTO_IP, unix.IP_PKTINFO
		}
		if err := unix.SetsockoptInt(b.fd, level, option, 1); err != nil {
			return err
		}
	}
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	if err = unix.SetNonblock(epoll, true); err == nil {
		err = unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, b.fd, &unix.EpollEvent{Events: unix.EPOLLONESHOT})
	}
	b.epoll = os.NewFile(uintptr(epoll), "events")
	if err != nil {
		return err
	}
	return b.epoll.SetReadDeadline(time.Time{}) // fails unless the runtime polls the file
}

func (b *batched) Serve(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { _ = b.epoll.SetReadDeadline(time.Unix(1, 0)) })()
	wait, err := b.waiter()
	var last time.Time
	for err == nil && ctx.Err() == nil {
		b.mu.Lock()
		n := b.read()
		b.mu.Unlock()
		now := time.Now()
		switch {
		case n == batchSize:
			runtime.Gosched() // more is waiting, but so are those who handle it
		case n > 1 || n == 1 && now.Sub(last) < batchInterval:
			time.Sleep(batchInterval)
		default:
			err = wait()
		}
		last = now
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// waiter returns a function that parks its goroutine until the socket is readable.
func (b *batched) waiter() (func() error, error) {
	raw, err := b.epoll.SyscallConn()
	var (
		armed   bool
		failure error
		event   [1]unix.EpollEvent
	)
	step := func(epoll uintptr) (done bool) {
		if armed = !armed; !armed {
			// Taking the event disarms the socket.
			_, _ = unix.EpollWait(int(epoll), event[:], 0)
			return true
		}
		event[0] = unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT}
		failure = unix.EpollCtl(int(epoll), unix.EPOLL_CTL_MOD, b.fd, &event[0])
		return failure != nil
	}
	return func() error {
		if err := raw.Read(step); err != nil {
			return err
		}
		return failure
	}, err
}

func (b *batched) Poll() {
	if b.mu.TryLock() {
		b.read()
		b.mu.Unlock()
	}
}

func (b *batched) read() int {
	n, errno := b.in.transfer(unix.SYS_RECVMMSG, b.fd, 0, batchSize)
	if errno != 0 {
		if errno != unix.EAGAIN && errno != unix.EINTR {
			b.receiver.ReadFailed(errno)
		}
		return 0
	}
	for i := range n {
		b.batch[i] = b.in.take(i)
	}
	b.receiver.Receive(b.batch[:n])
	return n
}

func (b *batched) Close() {
	if b.epoll != nil {
		b.epoll.Close()
	}
	_ = syscall.Close(b.fd)
}

func (b *batched) NewWriter() Writer { return &batchedWriter{socket: b, out: newMessages()} }

type batchedWriter struct {
	socket *batched
	out    *messages
	kept   int
	failed int
}

func (w *batchedWriter) Write(data []byte, route Route) {
	if w.kept == batchSize {
		w.send()
	}
	w.out.put(w.kept, data, route, w.socket.is4)
	w.kept++
}

func (w *batchedWriter) Flush() (failed int) {
	w.send()
	failed, w.failed = w.failed, 0
	return failed
}

func (w *batchedWriter) send() {
	for sent := 0; sent < w.kept; {
		n, errno := w.out.transfer(unix.SYS_SENDMMSG, w.socket.fd, sent, w.kept)
		if errno != 0 { // the error is the first datagram's alone
			w.failed++
			n = 1
		}
		sent += n
	}
	w.kept = 0
}
