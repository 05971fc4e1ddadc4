package cryptoudp

import "unsafe"

// keepBytes is the size up to which a buffer is not worth shrinking.
const keepBytes = 256

// queue is a contiguous first-in, first-out buffer that allocates only to grow or to trim.
type queue[T any] struct {
	buf  []T
	head int
	peak int // the most items since the last trim
}

func (q *queue[T]) items() []T { return q.buf[q.head:] }
func (q *queue[T]) len() int   { return len(q.buf) - q.head }

func (q *queue[T]) push(items ...T) {
	if len(q.buf)+len(items) > cap(q.buf) {
		// Sliding only into a buffer that is then a third free keeps pushes amortised O(1).
		if need := q.len() + len(items); need+need/2 <= cap(q.buf) {
			q.moveTo(q.buf[:0])
		} else {
			q.moveTo(make([]T, 0, 2*need))
		}
	}
	q.buf = append(q.buf, items...)
	q.peak = max(q.peak, q.len())
}

func (q *queue[T]) pop(n int) {
	if q.head += n; q.head == len(q.buf) {
		q.buf, q.head = q.buf[:0], 0
	}
}

// keep drops all but the first n items.
func (q *queue[T]) keep(n int) { q.buf = q.buf[:q.head+n] }

func (q *queue[T]) moveTo(buf []T) { q.buf, q.head = append(buf, q.items()...), 0 }

// trim gives back the memory of a burst that ended before the last trim.
func (q *queue[T]) trim() {
	var item T
	if cap(q.buf) > 4*q.peak && cap(q.buf)*int(unsafe.Sizeof(item)) > keepBytes {
		q.moveTo(make([]T, 0, 2*q.peak))
	}
	q.peak = q.len()
}
