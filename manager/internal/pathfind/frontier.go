package pathfind

type candidate struct {
	// The estimated total, then the part still to go: among equals the nearest
	// to the goal is first, so open ground is crossed and not flooded.
	rank uint64
	cost uint32
	x, y uint16
}

// frontier is a binary heap. container/heap would allocate for each candidate.
type frontier []candidate

func (f *frontier) push(c candidate) {
	*f = append(*f, c)
	h, i := *f, len(*f)-1
	for ; i > 0 && c.rank < h[(i-1)/2].rank; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = c
}

func (f *frontier) pop() candidate {
	h, n := *f, len(*f)-1
	best, last, i := h[0], h[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h[child+1].rank < h[child].rank {
			child++
		}
		if last.rank <= h[child].rank {
			break
		}
		h[i] = h[child]
	}
	h[i], *f = last, h[:n]
	return best
}
