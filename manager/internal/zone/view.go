package zone

import (
	"cmp"
	"path"
	"slices"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/prefetch"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// sendViews tells each player what has changed within their view.
func (z *Zone) sendViews() {
	z.beginFrame()
	for i, p := range z.players {
		prefetchAhead(z.players, i)
		prefetch.Value(z.players[min(i+1, len(z.players)-1)].session)
		v := viewer{zone: z, frame: &z.frame, player: p, batch: &p.outlet.views, thin: p.budget.thin}
		v.look()
		v.batch.Notices = append(v.batch.Notices, p.notices...)
		p.notices = emptied(p.notices)
		if z.frame.anyThinned && i%viewsAtOnce == viewsAtOnce-1 {
			z.handOverViews()
		}
	}
	z.handOverViews()
	z.endFrame()
	z.runFollowUps()
}

func (z *Zone) handOverViews() {
	for _, o := range z.outbox.outlets {
		if !o.views.Empty() {
			o.views.Data = z.frame.data
			o.gateway.Send(&o.views)
			o.views.Data = nil
			o.views.Reset()
		}
	}
}

// viewer picks one player's ranges of a frame.
type viewer struct {
	zone   *Zone
	frame  *frame
	player *Player
	batch  *link.Down
	thin   *thinning // nil for most
	size   int       // of the ranges so far
	moved  bool      // the player moved or changed groups, so even still entities may enter or leave the view
	here   span      // the cells in view now
	before span      // and at the last tick
}

func (v *viewer) look() {
	f, p, b := v.frame, v.player, v.batch
	first := len(b.Ranges)
	b.Ranges = append(b.Ranges, f.tick)
	v.add(f.clock)
	snapshot := p.wantsSnapshot
	v.here = v.zone.grid.around(p.position, v.zone.view)
	if v.thin != nil {
		v.beginThinning(snapshot)
	}
	if snapshot {
		v.snapshot()
	} else {
		v.add(f.wallChanges)
		v.changes()
	}
	if len(f.actions) > 1 {
		slices.SortFunc(f.actions, func(a, b link.Range) int { return cmp.Compare(a.Start, b.Start) })
	}
	for _, r := range f.actions {
		v.add(r)
	}
	for _, r := range f.leavings {
		v.add(r)
	}
	f.actions, f.leavings = f.actions[:0], f.leavings[:0]
	v.pay(snapshot)
	if len(b.Ranges) == first+1 && b.Ranges[first] == f.tick {
		b.Ranges = b.Ranges[:first]
		return
	}
	b.Views = append(b.Views, link.View{Session: p.session.ID, Snapshot: snapshot, First: uint32(first), End: uint32(len(b.Ranges))})
}

// add appends a range, joined to the last one where they touch.
func (v *viewer) add(r link.Range) {
	v.size += int(r.End - r.Start)
	if last := &v.batch.Ranges[len(v.batch.Ranges)-1]; last.End == r.Start {
		last.End = r.End
	} else if r.Start != r.End {
		v.batch.Ranges = append(v.batch.Ranges, r)
	}
}

func (v *viewer) snapshot() {
	z, f, p := v.zone, v.frame, v.player
	p.wantsSnapshot = false
	welcome := wire.Welcome{
		Self: p.describe(), Generation: p.generation, Zone: z.ID, Bounds: z.Layout.Bounds,
		View: z.view, TickRate: TickRate,
		Time: z.tickTime(),
	}
	welcome.Self.Speed = p.walkingSpeed()
	if z.Layout.File != "" {
		welcome.Map = path.Base(z.Layout.File)
	}
	v.add(f.grownTo(welcome.Append(f.data)))
	if f.walls.frame != f.number {
		f.walls = encoding{f.number, f.grownTo(z.appendWalls(f.data))}
	}
	v.add(f.walls.Range)
	p.secrets = nil
	for c := range z.grid.in(v.here) {
		for _, e := range c.members {
			if !p.Sees(e) {
				continue
			}
			if e != &p.Entity {
				v.enter(e)
				p.secrets.note(e, e.hidden)
			}
			v.hear(e)
		}
	}
	v.add(f.grownTo(wire.SnapshotEnd{}.Append(f.data)))
	z.followUp(func() {
		if !p.gone {
			z.hook(Sync, p)
		}
	})
}

func (v *viewer) changes() {
	p, g := v.player, &v.zone.grid
	v.moved = p.position.X != p.shown.position.X || p.position.Y != p.shown.position.Y || p.news.regrouped
	v.before = v.here
	if v.moved {
		v.before = g.around(p.shown.position, v.zone.view)
	}
	for c := range g.in(v.here) {
		v.scan(c)
	}
	if v.before != v.here {
		for c := range g.in(v.before) {
			if !v.here.has(c.column, c.row) {
				v.scan(c)
			}
		}
	}
	if p.news.changed {
		v.add(v.frame.grownTo(p.appendChange(v.frame.data)))
	}
	v.hear(&p.Entity)
}

func (v *viewer) scan(c *cell) {
	if !v.moved && c.stirred != v.frame.number {
		return
	}
	self, radius, d := &v.player.Entity, v.zone.view, v.frame.digestOf(c)
	uncertain := d.others
	switch from, to := self.shown.position, self.position; {
	case d.box.outside(from, radius) && d.box.outside(to, radius):
	case !d.box.inside(from, radius) || !d.box.inside(to, radius):
		uncertain = c.members
	case c.stirred != v.frame.number:
	case v.thin != nil:
		v.passBeats(d.beats)
		v.passSteps(d.movers)
	case self.cell == c && self.dirty && self.ordinary():
		own := v.frame.update(self)
		v.add(link.Range{Start: d.updates.Start, End: own.Start})
		v.add(link.Range{Start: own.End, End: d.updates.End})
	default:
		v.add(d.updates)
	}
	for _, e := range uncertain {
		if (v.moved || e.dirty) && e != self {
			v.compare(e)
		}
	}
	for _, e := range c.departed {
		// One that went to another of the viewer's cells is found there.
		if to := e.cell; to == nil || !v.here.has(to.column, to.row) && !v.before.has(to.column, to.row) {
			v.compare(e)
		}
	}
}

// compare adds what takes the viewer's picture of an entity from the last tick to this.
func (v *viewer) compare(e *Entity) {
	f, p, radius := v.frame, v.player, v.zone.view
	saw := e.shown.visible && within(p.shown.position, e.shown.position, radius)
	inView := e.showsTo(p) && within(p.position, e.position, radius)
	sees := inView && !e.gone
	if e.revealed != nil { // it has been revealed at some time, so secrets may have it
		saw = p.secrets.note(e, sees && e.hidden) || saw
	}
	switch {
	case saw && sees && !e.dirty, !saw && !sees:
		return
	case !sees:
		if inView {
			v.update(e) // its last step, or its health at zero
		}
		f.leavings = append(f.leavings, f.leave(e))
		v.noteSeen(e, false)
	case !saw:
		v.enter(e)
	case e.news.remade:
		v.add(f.leave(e))
		v.enter(e)
	default:
		v.update(e)
	}
	if len(e.news.actions) > 0 {
		v.hear(e)
	}
}

func (v *viewer) enter(e *Entity) {
	v.add(v.frame.enter(e))
	v.noteSeen(e, true)
}

func (v *viewer) update(e *Entity) {
	switch f := v.frame; {
	case v.thin == nil:
		v.add(f.update(e))
	case f.beats(e):
		m := f.moverOf(e)
		m.sinceBeat = f.updateAfter(e, 0)
		v.passBeats([]mover{m})
	case e.hasMove():
		v.passSteps([]mover{f.moverOf(e)})
	}
}

// hear adds the entity's actions that took place in view.
func (v *viewer) hear(e *Entity) {
	p, radius := v.player, v.zone.view
	for i := range e.news.actions {
		a, own := &e.news.actions[i], e == &p.Entity
		near := within(p.position, a.position, radius) || v.moved && within(p.shown.position, a.position, radius)
		if own || near {
			v.frame.actions = append(v.frame.actions, a.recordFor(p, own))
		}
	}
}
