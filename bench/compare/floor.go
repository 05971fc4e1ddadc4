//go:build linux && enet

package main

import (
	"encoding/binary"
	"net"

	"github.com/superserver/superserver/internal/bench/load"
)

// floorPlayers is load.Players for bench/floor.
type floorPlayers struct {
	plain
	*load.Sockets
	events []*load.Socket
}

func dialFloor(p plain, addresses []string) (crowd, error) {
	sockets, err := load.NewSockets()
	if err != nil {
		return nil, err
	}
	f := &floorPlayers{plain: p, Sockets: sockets}
	add := func(network, address string, receive func([]byte)) (*load.Socket, error) {
		conn, err := net.Dial(network, address)
		if err != nil {
			return nil, err
		}
		return sockets.Add(conn, receive)
	}
	for player := range p.players {
		if player%load.PlayersPerSocket == 0 {
			socket, err := add("udp", addresses[0], p.confirmed)
			if err != nil {
				return nil, err
			}
			f.events = append(f.events, socket)
		}
		var unread []byte
		feed, err := add("tcp", addresses[1], func(data []byte) {
			if len(unread) > 0 {
				data = append(unread, data...)
			}
			unread = append(unread[:0], p.seen(player, data)...)
		})
		if err != nil {
			return nil, err
		}
		feed.Write(binary.BigEndian.AppendUint16(nil, uint16(player)))
	}
	return f, nil
}

func (f *floorPlayers) Ready() (int, error) { return f.players, nil }

func (f *floorPlayers) Act(player int, number uint8, dx, dy float64) {
	step := encodeStep(player, number, dx, dy)
	f.events[player/load.PlayersPerSocket].Write(step[:])
}
