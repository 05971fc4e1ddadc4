//go:build linux && enet

package main

import (
	"encoding/binary"

	"github.com/superserver/superserver/internal/bench/load"
)

const (
	groupSize = 50
	// stepBytes is the size of SuperServer's typical move record.
	stepBytes = 9
)

// plain is what the floor's players and ENet's share: steps with no sealing.
type plain struct {
	counters *load.Counters
	players  int
}

func (p plain) Viewers(player int) int {
	return min(groupSize, p.players-player/groupSize*groupSize) - 1
}

func encodeStep(player int, number uint8, dx, dy float64) (step [stepBytes]byte) {
	binary.BigEndian.PutUint16(step[0:], uint16(player))
	step[2] = number
	binary.BigEndian.PutUint16(step[3:], uint16(int16(dx*1000)))
	binary.BigEndian.PutUint16(step[5:], uint16(int16(dy*1000)))
	return step
}

func (p plain) confirmed(step []byte) {
	p.counters.Stamp()
	p.counters.Confirmed(int(binary.BigEndian.Uint16(step)), step[2], true)
}

// seen counts the whole steps in data, and returns the rest.
func (p plain) seen(viewer int, data []byte) []byte {
	p.counters.Stamp()
	for ; len(data) >= stepBytes; data = data[stepBytes:] {
		if mover := int(binary.BigEndian.Uint16(data)); mover != viewer {
			p.counters.Seen(mover, data[2])
		}
	}
	return data
}
