package udp

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// batchSize is the most datagrams in one system call.
const batchSize = 64

// messages is the argument of recvmmsg or sendmmsg, and all that it points to.
// x/net has the same calls, but allocates an address for each datagram.
type messages struct {
	headers [batchSize]struct {
		unix.Msghdr
		length uint32
	}
	slots [batchSize]slot
}

type slot struct {
	vector  unix.Iovec
	name    unix.RawSockaddrInet6 // also holds the shorter RawSockaddrInet4
	control struct {
		unix.Cmsghdr
		info unix.Inet6Pktinfo // also holds the shorter Inet4Pktinfo
		_    [4]byte
	}
	data [maxDatagram]byte
}

func (s *slot) name4() *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(&s.name))
}

func (s *slot) info4() *unix.Inet4Pktinfo {
	return (*unix.Inet4Pktinfo)(unsafe.Pointer(&s.control.info))
}

// port is in network order, and at the same place for both families.
func (s *slot) port() []byte { return (*[2]byte)(unsafe.Pointer(&s.name.Port))[:] }

func newMessages() *messages {
	m := new(messages)
	for i := range m.slots {
		s, h := &m.slots[i], &m.headers[i]
		s.vector.Base = &s.data[0]
		s.vector.SetLen(maxDatagram)
		h.Name, h.Control, h.Iov = (*byte)(unsafe.Pointer(&s.name)), (*byte)(unsafe.Pointer(&s.control)), &s.vector
		h.SetIovlen(1)
		m.makeRoom(i)
	}
	return m
}

func (m *messages) makeRoom(i int) {
	m.headers[i].Namelen = unix.SizeofSockaddrInet6
	m.headers[i].SetControllen(unix.CmsgSpace(unix.SizeofInet6Pktinfo))
}

// transfer never blocks, so the scheduler need not hear of the call.
func (m *messages) transfer(call uintptr, fd, first, end int) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&m.headers[first])), uintptr(end-first), unix.MSG_DONTWAIT, 0, 0)
	return int(n), errno
}

// take returns a received datagram, and readies its slot for the next.
func (m *messages) take(i int) Datagram {
	s, h := &m.slots[i], &m.headers[i]
	d := Datagram{Data: s.data[:h.length]}
	remote := netip.AddrFrom4(s.name4().Addr)
	if s.name.Family == unix.AF_INET6 {
		if remote = netip.AddrFrom16(s.name.Addr).Unmap(); s.name.Scope_id != 0 {
			remote = remote.WithZone(strconv.Itoa(int(s.name.Scope_id)))
		}
	}
	d.Remote = netip.AddrPortFrom(remote, binary.BigEndian.Uint16(s.port()))
	switch {
	case h.Controllen == 0:
	case s.control.Level == unix.IPPROTO_IP && s.control.Type == unix.IP_PKTINFO:
		d.Local = netip.AddrFrom4(s.info4().Addr)
	case s.control.Level == unix.IPPROTO_IPV6 && s.control.Type == unix.IPV6_PKTINFO:
		d.Local = netip.AddrFrom16(s.control.info.Addr).Unmap()
	}
	m.makeRoom(i)
	return d
}

// put fills a slot with a datagram to send.
func (m *messages) put(i int, data []byte, route Route, is4 bool) {
	s, h := &m.slots[i], &m.headers[i]
	s.vector.SetLen(copy(s.data[:], data))
	remote, local, infoSize := route.Remote.Addr().As16(), route.Local.As16(), unix.SizeofInet6Pktinfo
	if is4 {
		*s.name4() = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: [4]byte(remote[12:])}
		*s.info4() = unix.Inet4Pktinfo{Spec_dst: [4]byte(local[12:])}
		s.control.Level, s.control.Type = unix.IPPROTO_IP, unix.IP_PKTINFO
		h.Namelen, infoSize = unix.SizeofSockaddrInet4, unix.SizeofInet4Pktinfo
	} else {
		s.name = unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: remote}
		if zone := route.Remote.Addr().Zone(); zone != "" {
			scope, _ := strconv.Atoi(zone) // take wrote it
			s.name.Scope_id = uint32(scope)
		}
		s.control.info = unix.Inet6Pktinfo{Addr: local}
		s.control.Level, s.control.Type = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO
		h.Namelen = unix.SizeofSockaddrInet6
	}
	binary.BigEndian.PutUint16(s.port(), route.Remote.Port())
	h.SetControllen(0)
	if route.Local.IsValid() {
		s.control.SetLen(unix.CmsgLen(infoSize))
		h.SetControllen(unix.CmsgSpace(infoSize))
	}
}
