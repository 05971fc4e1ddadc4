package jsonplay

import (
	"crypto/sha256"
	"slices"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// runsInLine keeps a line of walls within about 40 KiB: each run is two numbers of up to eight digits.
const runsInLine = 2048

// wallLines prints a socket's walls straight from their records. Its Client
// is not given those, since it would keep a grid of them for each player.
type wallLines struct {
	bounds   client.Bounds
	arriving []wire.Record     // of the snapshot under way
	printed  [sha256.Size]byte // the hash of the records last printed; zero once a change has followed
}

// welcome prints the walls of the snapshot that begins a visit.
func (w *wallLines) welcome(out *printer, bounds client.Bounds) {
	w.bounds, w.printed = bounds, w.sum()
	w.print(out)
}

// endSnapshot prints the walls again if a slow reader may have missed a change.
func (w *wallLines) endSnapshot(out *printer) {
	if sum := w.sum(); sum != w.printed {
		w.printed = sum
		w.print(out)
	}
	w.arriving = nil
}

func (w *wallLines) sum() [sha256.Size]byte {
	hash := sha256.New()
	for _, record := range w.arriving {
		hash.Write(record.Body)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

func (w *wallLines) print(out *printer) {
	var runs []wire.WallRun
	line := func(n int) {
		b := w.bounds
		out.print(newLine("walls").with("min_x", b.MinX).with("min_y", b.MinY).with("width", b.Width).with("height", b.Height).
			with("runs", pairs(runs[:n])).when(n < len(runs), "more", true))
		runs = runs[n:]
	}
	for _, record := range w.arriving {
		var walls wire.Walls
		_ = walls.Parse(record) // it is the server's own
		for runs = append(runs, walls.Runs...); len(runs) > runsInLine; {
			line(runsInLine)
		}
	}
	line(len(runs))
}

func (w *wallLines) change(out *printer, record wire.Record) error {
	var change wire.WallChange
	err := change.Parse(record)
	for runs := range slices.Chunk(change.Runs, runsInLine) {
		out.print(newLine("wall_change").with("blocked", change.Blocked).with("runs", pairs(runs)))
	}
	clear(w.printed[:])
	return err
}

func pairs(runs []wire.WallRun) []uint32 {
	numbers := make([]uint32, 0, 2*len(runs))
	for _, run := range runs {
		numbers = append(numbers, run.Start, run.Length)
	}
	return numbers
}
