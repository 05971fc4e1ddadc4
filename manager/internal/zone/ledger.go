package zone

import (
	"cmp"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// ledger gathers applied writes into commits. One commit is with the database
// while the next one fills, so the busier the zone, the more each carries.
type ledger struct {
	stored    store.Zone
	committed uint64 // the number of the last commit that is done
	open      *batch
	sent      *batch // with the database, or nil
	sentAt    time.Time
}

// batch is one commit's writes. A key that is written again takes no more room.
type batch struct {
	number    uint64
	values    map[*Values]map[string]string
	players   map[*Player]struct{} // whose positions go along
	posts     []store.Post
	delivered []uint64
	jobs      []store.Job
	jobRuns   []store.JobRun
	receipts  []store.Receipt
	edits     []store.Edit // the record of operators' edits; each comes with a write, so empty need not look
	stage     store.Stage
	bytes     int
}

// rowBytes is roughly what a row costs besides its key and value.
const rowBytes = 64

func newLedger(stored store.Zone) ledger {
	stored.Values = nil
	return ledger{stored: stored, committed: stored.Commit, open: newBatch(stored.Commit + 1)}
}

func newBatch(number uint64) *batch {
	return &batch{number: number, values: map[*Values]map[string]string{}, players: map[*Player]struct{}{}}
}

func (b *batch) empty() bool {
	return len(b.values)+len(b.players)+len(b.posts)+len(b.delivered)+len(b.jobs)+len(b.jobRuns)+len(b.receipts) == 0 && b.stage == store.Running
}

func (l *ledger) write(v *Values, key, value string) {
	b := l.open
	changes := b.values[v]
	if changes == nil {
		changes = map[string]string{}
		b.values[v] = changes
		if v.entity != nil {
			b.players[v.entity.Player] = struct{}{}
		}
	}
	if old, ok := changes[key]; ok {
		b.bytes -= rowBytes + len(key) + len(old)
	}
	changes[key] = value
	b.bytes += rowBytes + len(key) + len(value)
	if v.pending == nil {
		v.pending = map[string]uint64{}
	}
	v.pending[key] = b.number
}

// newest is the number of the commit that holds the zone's last write.
func (l *ledger) newest() uint64 {
	if l.open.empty() {
		return l.open.number - 1
	}
	return l.open.number
}

func (z *Zone) backlogFull() bool { return z.backlogPast(1) }

// backlogPast reports whether the backlog has reached a multiple of its limit.
func (z *Zone) backlogPast(times int) bool {
	return max(z.ledger.open.bytes, z.outbox.bytes) >= times*maxBacklogBytes || z.outbox.held >= times*maxBacklogHeld
}

// stalled reports whether the database has kept a commit for long.
func (z *Zone) stalled() bool {
	return z.ledger.sent != nil && z.now.Sub(z.ledger.sentAt) >= stallAfter
}

// NextCommit returns the next commit, or nil if there is nothing to write or
// the last one is not yet Committed. The zone does not touch it again.
func (z *Zone) NextCommit() *store.Commit {
	l := &z.ledger
	b := l.open
	if l.sent != nil || b.empty() {
		return nil
	}
	l.sent, l.sentAt, l.open = b, z.now, newBatch(b.number+1)
	c := &store.Commit{
		Zone: l.stored.Name, Epoch: l.stored.Epoch, Number: b.number,
		Values: b.values[&z.Values], Posts: b.posts, Delivered: b.delivered,
		Jobs: b.jobs, JobRuns: b.jobRuns, Receipts: b.receipts, Edits: b.edits, Kept: l.stored.Kept, Stage: b.stage,
	}
	for v, changes := range b.values {
		if o := v.object; o != nil {
			c.Objects = append(c.Objects, store.Object{Name: o.name, Epoch: o.epoch, Values: changes})
		}
	}
	for p := range b.players {
		p.savedAt = p.location()
		change := store.CharacterChange{ID: p.UID, Epoch: p.epoch, Location: p.savedAt, Values: b.values[&p.Values]}
		if back := p.returnPoint(); back != p.savedReturn {
			p.savedReturn, change.Return = back, new(back)
		}
		if p.exit != nil && p.exit.run.Zone != "" && !slices.Contains(c.Instances, p.exit.run) {
			c.Instances = append(c.Instances, p.exit.run) // stored with the travel's cost, so that a crash loses both or neither
		}
		c.Characters = append(c.Characters, change)
	}
	slices.SortFunc(c.Characters, func(a, b store.CharacterChange) int { return cmp.Compare(a.ID, b.ID) })
	return c
}

// Committed tells the zone that the commit from NextCommit is on disk.
func (z *Zone) Committed() {
	l := &z.ledger
	for v, changes := range l.sent.values {
		for key := range changes {
			if v.pending[key] == l.sent.number {
				delete(v.pending, key)
			}
		}
	}
	l.committed, l.sent = l.sent.number, nil
	z.release()
}

// Saved reports whether the database has all of the zone's writes and queries.
func (z *Zone) Saved() bool { return z.ledger.sent == nil && z.ledger.open.empty() && z.queries == 0 }
