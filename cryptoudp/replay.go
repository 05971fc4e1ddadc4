package cryptoudp

import "math/bits"

// replayFilter remembers which of the last replayWindow packet numbers have arrived.
type replayFilter struct {
	highest uint32
	seen    [replayWindow / 64]uint64 // a ring of bits, indexed by packet number
}

func (f *replayFilter) fresh(n uint32) bool {
	if n > f.highest {
		return true
	}
	return n != 0 && f.highest-n < replayWindow && f.seen[n%replayWindow/64]&(1<<(n%64)) == 0
}

// mark records a fresh number. Call it only once the tag has proved the packet genuine.
func (f *replayFilter) mark(n uint32) {
	if n > f.highest && n-f.highest >= replayWindow {
		clear(f.seen[:])
		f.highest = n
	}
	for f.highest < n {
		f.highest++
		f.seen[f.highest%replayWindow/64] &^= 1 << (f.highest % 64)
	}
	f.seen[n%replayWindow/64] |= 1 << (n % 64)
}

// missing is the share of the last 64 numbers that have not arrived. Numbers start at 1.
func (f *replayFilter) missing() float64 {
	if f.highest == 0 {
		return 0
	}
	word, earlier, bit := f.seen[f.highest%replayWindow/64], f.seen[(f.highest-64)%replayWindow/64], f.highest%64
	arrived := bits.OnesCount64(word<<(63-bit) | earlier>>(bit+1))
	return 1 - float64(arrived)/float64(min(f.highest, 64))
}
