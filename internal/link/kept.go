package link

import (
	"slices"
	"sync"
)

// kept is the part of a batch's Data that its replies and views point at. Finding it
// takes time linear in the bytes and the ranges, however much the ranges overlap.
type kept struct {
	// at is indexed by offset into Data. While ranges are marked, it holds the furthest end of
	// those that start there. Afterwards it holds the offset's place among the kept bytes.
	at   []uint32
	runs []Range
	size uint32
}

var keptPool = sync.Pool{New: func() any { return new(kept) }}

func keep(d *Down) *kept {
	k := keptPool.Get().(*kept)
	k.at = slices.Grow(k.at[:0], len(d.Data)+1)[:len(d.Data)+1]
	clear(k.at)
	for _, reply := range d.Replies {
		k.mark(reply.Message)
	}
	for _, view := range d.Views {
		for _, r := range d.Ranges[view.First:view.End] {
			k.mark(r)
		}
	}
	k.runs, k.size = k.runs[:0], 0
	var reach uint32
	for i, end := range k.at {
		offset := uint32(i)
		if offset >= reach && end > offset {
			k.runs = append(k.runs, Range{Start: offset})
		}
		if k.at[i], reach = k.size, max(reach, end); offset < reach {
			k.runs[len(k.runs)-1].End = offset + 1
			k.size++
		}
	}
	return k
}

func (k *kept) mark(r Range) { k.at[r.Start] = max(k.at[r.Start], r.End) }

func (k *kept) free() { keptPool.Put(k) }

func (k *kept) appendData(dst, data []byte) []byte {
	dst = appendNumbers(dst, uint64(k.size))
	for _, run := range k.runs {
		dst = append(dst, data[run.Start:run.End]...)
	}
	return dst
}

func (k *kept) appendRange(dst []byte, r Range) []byte {
	return appendNumbers(dst, uint64(k.at[r.Start]), uint64(r.End-r.Start))
}
