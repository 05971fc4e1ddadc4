package realm

import (
	"errors"
	"fmt"
	"sync"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/callout"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/zone"
)

// host is the zone.Host of one life of a runner's zone.
type host struct {
	runner *runner
	zone   *zone.Zone
	ended  chan struct{} // closed when over is set

	ignored map[string]bool // the topics whose ignored posts have been logged

	// The directory's lock guards these.
	held map[string]*object
	over bool // the zone has stopped, or lost its state
}

// do runs a function on the zone's goroutine, unless the zone has been reopened by then.
func (h *host) do(fn func()) {
	h.runner.do(func() {
		if h.runner.host == h {
			fn()
		}
	})
}

func (h *host) Ignored(topic string) {
	if !h.ignored[topic] && len(h.ignored) < maxIgnoredTopics {
		h.ignored[topic] = true
		h.runner.realm.cfg.Print(h.runner.id, "post", fmt.Sprintf(
			`a post with the topic %q was dropped, since no on("post") handler changed anything; to keep such a post for later, reject it`, topic))
	}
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
		h.do(func() { done(result) })
	})
}

func (h *host) Call(request callout.Request, done func(zone.CallResult)) {
	realm := h.runner.realm
	realm.async(func() {
		result := zone.CallResult{Service: request.Service}
		result.Response, result.Err = realm.cfg.Call(realm.ctx, request)
		h.do(func() { done(result) })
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

// serialQueue runs calls to the store one at a time, in order. Its user bounds its length.
type serialQueue struct {
	mu      sync.Mutex
	waiting []func()
	running bool
}

func (q *serialQueue) add(async func(func()), query func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, query)
	if !q.running {
		q.running = true
		async(q.drain)
	}
}

func (q *serialQueue) drain() {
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
