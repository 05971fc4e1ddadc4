package cluster

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/superserver/superserver/internal/link"
)

func TestATickOfSeveralPiecesIsJoinedWithoutAllocating(t *testing.T) {
	var tick link.Down
	tick.AddMessage(1, bytes.Repeat([]byte("0123456"), maxPiece/3))
	encoded := tick.Append(nil)
	stream := bytes.Repeat(append(binary.BigEndian.AppendUint32(nil, uint32(len(encoded))), encoded...), 2)

	e, whole := &gatewayEnd{}, 0
	e.Listen(func(d *link.Down) {
		if bytes.Equal(d.Data, tick.Data) {
			whole++
		}
	})
	allocations := testing.AllocsPerRun(4, func() {
		for piece := range slices.Chunk(stream, maxPiece) {
			if err := e.deliver(piece); err != nil {
				t.Fatal(err)
			}
		}
	})
	if allocations != 0 || whole != 2*5 {
		t.Errorf("%v allocations, and %d whole batches", allocations, whole)
	}
}
