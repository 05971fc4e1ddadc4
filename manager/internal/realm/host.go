package realm

import (
	"errors"
	"sync"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/zone"
)

// host is the zone.Host of one life of a runner's zone.
type host struct {
	runner *runner
	zone   *zone.Zone
}

func (h *host) Publish(m zone.Publication) {
	realm := h.runner.realm
	for _, run := range realm.runners() {
		if !run.closing.Load() && !run.offer(&item{kind: publicationItem, fn: func() { run.zone.Receive(m) }, bytes: len(m.Data)}) {
			realm.counters.unpublished.Add(1)
		}
	}
}

func (h *host) FetchPosts(of *zone.Session, after uint64, done func([]store.Post)) {
	realm, s := h.runner.realm, h.runner.visits[of].session
	realm.async(func() {
		var posts []store.Post
		// After a final error there are none for now; they stay stored.
		_ = realm.read("reading posts", func() (err error) {
			posts, err = realm.cfg.Store.Posts(realm.ctx, s.Character, after, postsPerFetch)
			return err
		})
		// If the zone has been reopened by then, the session is no longer in it, and this is dropped.
		h.runner.post(item{kind: deliveryItem, session: s, fn: func() { done(posts) }})
	})
}

func (h *host) Query(q zone.Query, done func(zone.QueryResult)) {
	realm := h.runner.realm
	h.runner.queries.add(realm.async, func() {
		result := zone.QueryResult{Query: q}
		if q.Exec {
			result.Affected, result.LastID, result.Err = realm.cfg.Store.Exec(realm.ctx, q.SQL, q.Args)
		} else {
			result.Columns, result.Rows, result.Err = realm.cfg.Store.Query(realm.ctx, q.SQL, q.Args)
		}
		h.runner.doFor(h.zone, func() { done(result) })
	})
}

func (h *host) Failed(what string, err error) {
	r := h.runner
	r.failures++
	r.realm.counters.failures.Add(1)
	file := ""
	if e, ok := errors.AsType[*luavm.Error](err); ok {
		file = e.File
	}
	r.realm.counters.scripts.of(file).errors.Add(1)
	r.realm.cfg.Failed(r.id, what, err)
}

func (h *host) Dropped(what string) {
	switch c := &h.runner.realm.counters; what {
	case "enter_area", "leave_area":
		c.areaDrops.Add(1)
	case "subscribe":
		c.subscribeDrops.Add(1)
	default:
		c.npcDrops.Add(1)
	}
}

func (h *host) Answered(timings []zone.Timing) {
	realm := h.runner.realm
	now := realm.clock().Sub(realm.origin)
	for _, t := range timings {
		if t.Step {
			realm.counters.stepVerdicts.Add(now - t.Arrived)
		} else {
			realm.counters.verdicts.Add(now - t.Arrived)
		}
	}
}

func (h *host) Overrun() bool { return h.runner.realm.clock().Sub(h.runner.turnBegan) > tickShare }

// queryQueue runs a zone's queries one at a time, in order. The zone bounds its length.
type queryQueue struct {
	mu      sync.Mutex
	waiting []func()
	running bool
}

func (q *queryQueue) add(async func(func()), query func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, query)
	if !q.running {
		q.running = true
		async(q.drain)
	}
}

func (q *queryQueue) drain() {
	for {
		q.mu.Lock()
		due := q.waiting
		q.waiting, q.running = nil, len(due) > 0
		q.mu.Unlock()
		if len(due) == 0 {
			return
		}
		for _, query := range due {
			query()
		}
	}
}
