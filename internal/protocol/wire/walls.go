package wire

import "iter"

// WallRun is a run of tiles. Tiles are numbered row by row from the top left
// corner of the zone's Bounds.
type WallRun struct{ Start, Length uint32 }

// MaxWallRuns is the most runs in one record, so that the record fits a frame.
const MaxWallRuns = 4096

// Walls gives some of the zone's walls, in rising order.
type Walls struct{ Runs []WallRun }

// Append encodes the record.
func (w *Walls) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordWalls)
	return endRecord(appendRuns(dst, w.Runs), body)
}

// Parse decodes a RecordWalls.
func (w *Walls) Parse(record Record) error {
	r := reader{data: record.Body}
	w.Runs = r.runs()
	return r.err()
}

// WallChange says that some tiles have become walls, or have ceased to be.
type WallChange struct {
	Blocked bool
	Runs    []WallRun
}

// Append encodes the record.
func (w *WallChange) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordWallChange)
	return endRecord(appendRuns(append(dst, flag(w.Blocked, 1)), w.Runs), body)
}

// Parse decodes a RecordWallChange.
func (w *WallChange) Parse(record Record) error {
	r := reader{data: record.Body}
	*w = WallChange{Blocked: r.byte()&1 != 0, Runs: r.runs()}
	return r.err()
}

// Altered lists, in a snapshot, tiles whose walls are not as in the map's file.
// It is for a client that draws the map's art. Walls already includes these changes.
type Altered struct{ Runs []WallRun }

// Append encodes the record.
func (a *Altered) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordAltered)
	return endRecord(appendRuns(dst, a.Runs), body)
}

// ByRecord gathers runs, given as start and length, into lists that each fit a
// record. A list is valid until the next.
func ByRecord(all iter.Seq2[int, int]) iter.Seq[[]WallRun] {
	return func(yield func([]WallRun) bool) {
		var runs []WallRun
		for start, length := range all {
			if runs = append(runs, WallRun{uint32(start), uint32(length)}); len(runs) == MaxWallRuns {
				if !yield(runs) {
					return
				}
				runs = runs[:0]
			}
		}
		if len(runs) > 0 {
			yield(runs)
		}
	}
}

func appendRuns(dst []byte, runs []WallRun) []byte {
	dst = appendUint(dst, uint32(len(runs)))
	var end uint32
	for _, run := range runs {
		dst = appendUint(appendUint(dst, run.Start-end), run.Length)
		end = run.Start + run.Length
	}
	return dst
}

func (r *reader) runs() (runs []WallRun) {
	count := r.uint32()
	if count > MaxWallRuns {
		r.fail()
	}
	var end uint32
	for ; count > 0 && !r.failed; count-- {
		run := WallRun{Start: end + r.uint32(), Length: r.uint32()}
		runs = append(runs, run)
		end = run.Start + run.Length
	}
	return runs
}
