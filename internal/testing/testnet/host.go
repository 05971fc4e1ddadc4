package testnet

import (
	"math/rand/v2"
	"net/netip"
	"syscall"
)

// Host is a machine and its link to the network. Traffic between two hosts
// meets the conditions of both.
type Host struct {
	network           *Network
	ip                netip.Addr
	luck              *rand.Rand
	conditions        Conditions
	blockOut, blockIn bool
	maxOut, maxIn     int // bytes of a datagram; 0 for no limit
	down, deaf        bool
	streams           map[*stream]struct{}
	sockets           map[*socket]struct{}
	traffic           Traffic
}

// Traffic counts what a host's programs wrote and read.
type Traffic struct {
	DatagramsSent, DatagramsReceived         int
	DatagramsDropped                         int // of those sent: lost, blocked or sent to nobody
	DatagramBytesSent, DatagramBytesReceived int
	StreamWrites                             int
	StreamBytesSent, StreamBytesReceived     int
	StreamsOpened                            int // in either direction
}

func (h *Host) lock() (unlock func()) {
	h.network.mu.Lock()
	return h.network.mu.Unlock
}

// IP returns the address that others see.
func (h *Host) IP() netip.Addr {
	defer h.lock()()
	return h.ip
}

// Traffic returns the counts so far.
func (h *Host) Traffic() Traffic {
	defer h.lock()()
	return h.traffic
}

// SetConditions applies to all that is sent from now on.
func (h *Host) SetConditions(c Conditions) {
	defer h.lock()()
	h.conditions = c
}

// BlockUDP drops the datagrams that leave the host, those that come to it,
// both or neither.
func (h *Host) BlockUDP(out, in bool) {
	defer h.lock()()
	h.blockOut, h.blockIn = out, in
}

// LimitUDP drops, without a word, the datagrams of over so many bytes that
// leave the host and that come to it. Zero means no limit.
func (h *Host) LimitUDP(out, in int) {
	defer h.lock()()
	h.maxOut, h.maxIn = out, in
}

// SetOutage cuts the link or mends it. Meanwhile datagrams are lost, while
// streams and dials wait.
func (h *Host) SetOutage(down bool) {
	defer h.lock()()
	h.down = down
	h.wakeStreams()
}

// StopReading makes reads of the host's streams, later ones too, wait as if
// its programs made none, or lets them go on.
func (h *Host) StopReading(stop bool) {
	defer h.lock()()
	h.deaf = stop
	h.wakeStreams()
}

// ResetStreams fails the host's open streams at both ends.
func (h *Host) ResetStreams() {
	defer h.lock()()
	for s := range h.streams {
		s.reset()
	}
}

// KillStreams makes the host's open streams carry nothing more, and tells neither end.
func (h *Host) KillStreams() {
	defer h.lock()()
	h.killStreams()
}

// Rebind acts as a NAT that forgot its table: the host's UDP sockets are now
// seen at new ports of ip, and do not know it. If ip is a new address, its
// streams die silently.
func (h *Host) Rebind(ip string) {
	defer h.lock()()
	h.renumber(ip)
	for s := range h.sockets {
		delete(h.network.sockets, s.public)
		s.public = h.freeAddress()
		h.network.sockets[s.public] = s
	}
}

// Move acts as a phone that leaves its Wi-Fi for a new address: its streams
// die silently, and its UDP sockets hear nothing and fail to write.
func (h *Host) Move(ip string) {
	defer h.lock()()
	h.renumber(ip)
	for s := range h.sockets {
		s.unbind(syscall.ENETUNREACH)
	}
}

func (h *Host) renumber(ip string) {
	if next := netip.MustParseAddr(ip); next != h.ip {
		h.ip = next
		h.killStreams()
	}
}

func (h *Host) killStreams() {
	for s := range h.streams {
		s.dead, s.peer.dead = true, true
	}
}

func (h *Host) wakeStreams() {
	for s := range h.streams {
		s.wake()
		s.peer.wake()
	}
}
