package client

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// cue is a happening that waits for its time.
type cue struct {
	due       time.Time
	happening Happening
	track     *track // of an Enter
}

// figure is an entity and its motion.
type figure struct {
	Entity
	track *track
}

// playout releases happenings to the queue when they are due, and keeps the state of the world as of the last
// one released. It needs no timer, because every reader calls advance first.
type playout struct {
	cues  []cue
	bytes int

	self    *Entity // the avatar's
	figures map[EntityID]*figure
	prompt  *Prompt
	queue   queue
}

func (p *playout) schedule(c cue) {
	p.cues = append(p.cues, c)
	p.bytes += c.happening.weight()
	for len(p.cues) > maxQueued || p.bytes > maxQueuedBytes {
		p.releaseFirst()
	}
}

// advance releases what is due. No cue overtakes an earlier one.
func (p *playout) advance(now time.Time) {
	for len(p.cues) > 0 && !p.cues[0].due.After(now) {
		p.releaseFirst()
	}
}

// flush releases everything, due or not.
func (p *playout) flush() {
	for len(p.cues) > 0 {
		p.releaseFirst()
	}
}

func (p *playout) releaseFirst() {
	c := p.cues[0]
	p.cues[0], p.cues = cue{}, p.cues[1:]
	p.bytes -= c.happening.weight()
	switch h := c.happening.(type) {
	case Welcome:
		p.figures = map[EntityID]*figure{}
	case Enter:
		p.figures[h.ID] = &figure{h.Entity, c.track}
	case Leave:
		delete(p.figures, h.ID)
	case Move:
		p.figures[h.ID].Position = h.Position
	case Change:
		if f := p.figures[h.ID]; f != nil {
			f.Entity = h.Entity
		}
	case Prompt:
		p.prompt = &h
	case PromptEnd:
		p.endPrompt(h.ID)
	}
	p.tell(c.happening)
}

func (p *playout) endPrompt(id uint32) {
	if p.prompt != nil && p.prompt.ID == id {
		p.prompt = nil
	}
}

// tell queues a happening at once.
func (p *playout) tell(h Happening) {
	closed, _ := h.(Closed)
	if p.queue.push(h); p.queue.full() && !closed.Final { // nothing may follow a final Closed, not even a Refresh
		p.queue.shed(Refresh{Self: *p.self, Entities: listed(p.figures, func(f *figure) Entity { return f.Entity })})
	}
}

// listed returns the entities of a map in order of ID.
func listed[T any](all map[EntityID]T, entity func(T) Entity) []Entity {
	list := make([]Entity, 0, len(all))
	for v := range maps.Values(all) {
		list = append(list, entity(v))
	}
	slices.SortFunc(list, func(a, b Entity) int { return cmp.Compare(a.ID, b.ID) })
	return list
}
