package pathfind

import "slices"

// regions tells which free tiles are connected. Since corners are never cut,
// that is by their sides. It keeps six bytes for each run of free tiles in a
// row, and nothing for a tile.
type regions struct {
	rows   []int32  // the index of each row's first run, and then of the end
	starts []uint16 // each run's first column
	labels []int32  // each run's region; while building, an earlier run in it
}

func newRegions(t *terrain) regions {
	var r regions
	r.rows = make([]int32, 1, t.height+1)
	above, here := make([]int32, t.width), make([]int32, t.width) // each tile's run, or -1
	for y := range t.height {
		for x := range t.width {
			if t.wall(x, y) {
				here[x] = -1
				continue
			}
			begins := x == 0 || here[x-1] < 0
			if begins {
				r.starts = append(r.starts, uint16(x))
				r.labels = append(r.labels, int32(len(r.labels)))
			}
			here[x] = int32(len(r.labels) - 1)
			if y > 0 && above[x] >= 0 && (begins || above[x-1] < 0) {
				a, b := r.root(above[x]), r.root(here[x])
				r.labels[max(a, b)] = min(a, b)
			}
		}
		r.rows = append(r.rows, int32(len(r.labels)))
		above, here = here, above
	}
	for run, earlier := range r.labels {
		r.labels[run] = r.labels[earlier]
	}
	return r
}

func (r *regions) root(run int32) int32 {
	for r.labels[run] != run {
		r.labels[run] = r.labels[r.labels[run]]
		run = r.labels[run]
	}
	return run
}

// at returns the region of a free tile.
func (r *regions) at(c tile) int32 {
	first := int(r.rows[c.y])
	i, exact := slices.BinarySearch(r.starts[first:r.rows[c.y+1]], uint16(c.x))
	if !exact {
		i--
	}
	return r.labels[first+i]
}
