package zone

import (
	"slices"

	"github.com/superserver/superserver/internal/store"
)

// MaxPost bounds a post's data, in bytes.
const MaxPost = store.MaxValue

// postCursor is a player's progress through their posts. A post is deleted by the
// commit that holds its handler's writes, so it takes effect exactly once.
type postCursor struct {
	last     uint64 // posts become visible in the order of their ids
	fetching bool
	again    bool // more were stored during the fetch

	skipped uint64   // the first post that was skipped because its handlers keep running away, or 0
	held    listener // those handlers
	restart bool     // the next fetch goes back to the first stored post
	rewind  bool     // the next fetch goes back to that post
}

// Post stores a message for a character, who may be anywhere or nowhere.
func (z *Zone) Post(to uint64, topic, data string) error {
	chain, err := z.admitMessage(topic, data, true)
	if err != nil {
		return err
	}
	z.txn.writes = true
	z.onApply(func() {
		b := z.ledger.open
		b.posts = append(b.posts, store.Post{To: to, Topic: topic, Data: data, Chain: chain.stored()})
		b.bytes += rowBytes + len(topic) + len(data)
	})
	return nil
}

// CheckPosts looks for a player's new posts.
func (z *Zone) CheckPosts(session *Session) {
	if p := z.sessions[session]; p != nil {
		z.fetchPosts(p)
	}
}

// CheckAllPosts offers every player all their stored posts, after the scripts have changed. That
// includes posts whose handlers failed, since the new scripts may have mended them.
func (z *Zone) CheckAllPosts() {
	for _, p := range z.players {
		p.postCursor.restart = true
		z.fetchPosts(p)
	}
}

func (z *Zone) fetchPosts(p *Player) {
	m := &p.postCursor
	if m.again = m.fetching; m.fetching || p.gone || !z.rules.TakesPosts() {
		return
	}
	m.fetching = true
	// Going back is safe between fetches: the posts delivered so far are committed, and so are not read again.
	if m.restart {
		m.last, m.restart = 0, false
	}
	if m.rewind {
		m.last, m.skipped, m.rewind = min(m.last, m.skipped-1), 0, false
	}
	z.host.FetchPosts(p.session, m.last, func(posts []store.Post) {
		for i, post := range posts {
			if p.gone || !z.rules.TakesPosts() || i > 0 && z.host.Overrun() {
				break
			}
			m.last = post.ID
			z.deliver(p, post)
		}
		// The next page waits for this one's commit, which bounds the backlog.
		z.afterCommit(&z.outbox.lane, z.ledger.newest(), 0, func() {
			if m.fetching = false; m.again || len(posts) > 0 {
				z.fetchPosts(p)
			}
		})
	})
}

// deliver runs a post's handler. If that is undone, the post stays stored. It is offered
// again after a reload, or when the player next enters a zone.
func (z *Zone) deliver(p *Player, post store.Post) {
	defer z.workFor(z.workFor(Payer{p.session, PostWork}))
	l := listener{"post", post.Topic}
	handled := z.handle(l, always, &handling{Chain: chainOf(post), ofPost: true}, func() error {
		z.txn.writes = true
		z.onApply(func() {
			b := z.ledger.open
			b.delivered = append(b.delivered, post.ID)
			b.players[p] = struct{}{} // so that the character's epoch guards the deletion
		})
		err := z.rules.Post(p, post.Topic, post.Data)
		if err == nil && !z.txn.changed {
			z.host.Ignored(post.Topic)
		}
		return err
	})
	if m := &p.postCursor; !handled && m.skipped == 0 {
		m.skipped, m.held = post.ID, l
		z.skipped = append(z.skipped, p)
	}
}

// retryPosts offers skipped posts again, once their handlers may run. It takes one player in each tick.
func (z *Zone) retryPosts() {
	z.skipped = slices.DeleteFunc(z.skipped, func(p *Player) bool { return p.gone })
	if len(z.skipped) == 0 || z.isHeld(z.skipped[0].postCursor.held) {
		return
	}
	p := z.skipped[0]
	z.skipped = slices.Delete(z.skipped, 0, 1)
	p.postCursor.rewind = true
	z.fetchPosts(p)
}
