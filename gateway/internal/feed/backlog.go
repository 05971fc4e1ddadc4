package feed

import (
	"time"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// Backlog numbers a session's notices and keeps the latest.
type Backlog struct {
	Last uint32 // the newest notice's number

	kept []keptNotice // numbered without gaps up to Last
	size int
}

type keptNotice struct {
	record  []byte
	written time.Time // the last time; zero if never
}

func (n *keptNotice) cost() int { return len(n.record) + noticeCost }

func (b *Backlog) add(name, data string) {
	b.Last++
	notice := wire.Notice{Number: b.Last, Name: name, Data: data}
	n := keptNotice{record: notice.Append(make([]byte, 0, len(name)+len(data)+16))}
	b.kept, b.size = append(b.kept, n), b.size+n.cost()
}

// gone returns the number of the newest notice that is no longer kept.
func (b *Backlog) gone() uint32 { return b.Last - uint32(len(b.kept)) }

// after returns the notice that follows a number from gone() to Last-1.
func (b *Backlog) after(number uint32) *keptNotice { return &b.kept[number-b.gone()] }

// trim applies the backlog's bounds, but spares notices numbered above owed
// while they fit burstBytes.
func (b *Backlog) trim(now time.Time, owed uint32) {
	for len(b.kept) > 0 {
		oldest := &b.kept[0]
		over := len(b.kept) > backlogNotices || b.size > backlogBytes ||
			!oldest.written.IsZero() && now.Sub(oldest.written) > backlogAge
		if !over || b.gone() >= owed && b.size <= burstBytes {
			return
		}
		b.size -= oldest.cost()
		*oldest = keptNotice{}
		b.kept = b.kept[1:]
	}
	b.kept = nil
}
