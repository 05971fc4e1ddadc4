package load

import (
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Sockets reads many connections from one goroutine, without the runtime's
// poller, which would be woken for each arrival.
type Sockets struct {
	// Two sets, so that no verdict is read late for being behind a tick's feeds.
	datagrams, streams int
	byFD               map[int32]*Socket
	ready              [32]unix.EpollEvent
	buffer             [64 << 10]byte
}

// Socket is one connection of a Sockets.
type Socket struct {
	fd       int
	datagram bool
	receive  func([]byte)
}

// NewSockets returns an empty set.
func NewSockets() (*Sockets, error) {
	datagrams, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	streams, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &Sockets{datagrams: datagrams, streams: streams, byFD: map[int32]*Socket{}}, err
}

// Add takes over a connection. Poll passes receive each datagram or piece of
// the stream, which it must not keep, and nil when a stream has ended.
func (s *Sockets) Add(conn net.Conn, receive func([]byte)) (*Socket, error) {
	defer conn.Close()
	udp, datagram := conn.(*net.UDPConn)
	if datagram {
		_ = udp.SetReadBuffer(SocketBuffer) // the system may allow less
	}
	k := &Socket{datagram: datagram, receive: receive}
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return nil, err
	}
	if failed := raw.Control(func(fd uintptr) { k.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }); failed != nil {
		return nil, failed
	}
	if err != nil {
		return nil, err
	}
	s.byFD[int32(k.fd)] = k
	set := s.streams
	if datagram {
		set = s.datagrams
	}
	return k, unix.EpollCtl(set, unix.EPOLL_CTL_ADD, k.fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(k.fd)})
}

// Poll reads some of what has arrived. It leaves the rest for the next call, so
// that a tick's burst does not hold up the steps that are due.
func (s *Sockets) Poll() (more bool) {
	for _, set := range [...]int{s.datagrams, s.streams} {
		n, _ := unix.EpollWait(set, s.ready[:], 0) // an interruption gives none
		for _, event := range s.ready[:max(n, 0)] {
			s.read(s.byFD[event.Fd])
		}
		more = more || n == len(s.ready)
	}
	return more
}

func (s *Sockets) read(k *Socket) {
	for {
		n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(k.fd), uintptr(unsafe.Pointer(&s.buffer)), uintptr(len(s.buffer)), 0, 0, 0)
		switch {
		case errno == 0 && n > 0:
			k.receive(s.buffer[:n])
		case !k.datagram && errno != unix.EAGAIN:
			_ = unix.EpollCtl(s.streams, unix.EPOLL_CTL_DEL, k.fd, nil) // it is in the set
			k.receive(nil)
		}
		if errno != 0 || !k.datagram {
			return
		}
	}
}

// Write sends a datagram, or a few bytes of a stream. What does not fit is lost.
func (k *Socket) Write(data []byte) {
	_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, uintptr(k.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0)
}

// Close closes every connection.
func (s *Sockets) Close() {
	for _, k := range s.byFD {
		unix.Close(k.fd)
	}
	unix.Close(s.datagrams)
	unix.Close(s.streams)
}
