//go:build linux && enet

package main

/*
#cgo LDFLAGS: -lenet
#include <enet/enet.h>

// Sends a step at once.
static void step(ENetHost *host, size_t slot, const void *data, size_t size) {
	ENetPacket *packet = enet_packet_create(data, size, ENET_PACKET_FLAG_RELIABLE);
	if (enet_peer_send(&host->peers[slot], 0, packet) < 0)
		enet_packet_destroy(packet);
	enet_host_flush(host);
}
*/
import "C"

import (
	"errors"
	"net/netip"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/superserver/superserver/internal/bench/load"
)

// enetPlayers is load.Players for bench/enet.
type enetPlayers struct {
	plain
	hosts     []*C.ENetHost
	polled    []unix.PollFd
	event     *C.ENetEvent
	swept     time.Time
	connected int
}

func dialENet(p plain, addresses []string) (crowd, error) {
	server, err := netip.ParseAddrPort(addresses[0])
	if err != nil {
		return nil, err
	}
	ip := server.Addr().As4()
	address := C.ENetAddress{host: *(*C.enet_uint32)(unsafe.Pointer(&ip)), port: C.enet_uint16(server.Port())}
	e := &enetPlayers{plain: p, event: new(C.ENetEvent)}
	for player := range p.players {
		if player%load.PlayersPerSocket == 0 {
			e.Poll()
			host := C.enet_host_create(nil, load.PlayersPerSocket, 2, 0, 0)
			if host == nil {
				return nil, errors.New("ENet could not make a host")
			}
			C.enet_socket_set_option(host.socket, C.ENET_SOCKOPT_RCVBUF, load.SocketBuffer)
			e.hosts, e.polled = append(e.hosts, host), append(e.polled, unix.PollFd{Fd: int32(host.socket), Events: unix.POLLIN})
		}
		C.enet_host_connect(e.hosts[len(e.hosts)-1], &address, 2, C.enet_uint32(player))
	}
	return e, nil
}

// Poll serves the hosts that have datagrams, and all of them now and then for their timers.
func (e *enetPlayers) Poll() (more bool) {
	_, _ = unix.Poll(e.polled, 0) // an interruption only delays the reading
	sweep := time.Since(e.swept) >= 10*time.Millisecond
	if sweep {
		e.swept = time.Now()
	}
	for i, host := range e.hosts {
		if e.polled[i].Revents == 0 && !sweep {
			continue
		}
		for n := C.enet_host_service(host, e.event, 0); n > 0; n = C.enet_host_check_events(host, e.event) {
			e.handle(i)
		}
	}
	return false
}

func (e *enetPlayers) handle(host int) {
	switch e.event._type {
	case C.ENET_EVENT_TYPE_CONNECT:
		e.connected++
	case C.ENET_EVENT_TYPE_RECEIVE:
		data := unsafe.Slice((*byte)(e.event.packet.data), e.event.packet.dataLength)
		if e.event.channelID == 0 {
			e.confirmed(data)
		} else {
			e.seen(host*load.PlayersPerSocket+int(e.event.peer.incomingPeerID), data)
		}
		C.enet_packet_destroy(e.event.packet)
	}
}

func (e *enetPlayers) Ready() (int, error) { return e.connected, nil }

func (e *enetPlayers) Act(player int, number uint8, dx, dy float64) {
	step := encodeStep(player, number, dx, dy)
	C.step(e.hosts[player/load.PlayersPerSocket], C.size_t(player%load.PlayersPerSocket), unsafe.Pointer(&step), stepBytes)
}

func (e *enetPlayers) Close() {
	for _, host := range e.hosts {
		C.enet_host_destroy(host)
	}
}
