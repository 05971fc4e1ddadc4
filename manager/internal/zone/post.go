package zone

import "github.com/superserver/superserver/internal/store"

// MaxPost bounds a post's data, in bytes.
const MaxPost = store.MaxValue

// mailbox is a player's progress through their posts. A post is deleted by the
// commit that holds its handler's writes, so it takes effect exactly once.
type mailbox struct {
	last     uint64 // posts become visible in the order of their ids
	fetching bool
	again    bool // more were stored during the fetch
}

// Post stores a message for a character, who may be anywhere or nowhere.
func (z *Zone) Post(to uint64, topic, data string) error {
	if err := z.passOn(topic, data, true); err != nil {
		return err
	}
	z.txn.writes = true
	z.onApply(func() {
		b := z.ledger.open
		b.posts = append(b.posts, store.Post{To: to, Topic: topic, Data: data, Relays: z.txn.relay.onward(1)})
		b.bytes += rowBytes + len(topic) + len(data)
	})
	return nil
}

// CheckPosts looks for a player's new posts.
func (z *Zone) CheckPosts(visit *Visit) {
	if p := z.visits[visit]; p != nil {
		z.fetchPosts(p)
	}
}

// CheckAllPosts looks for every player's posts, after the scripts have changed.
func (z *Zone) CheckAllPosts() {
	for _, p := range z.players {
		z.fetchPosts(p)
	}
}

func (z *Zone) fetchPosts(p *Player) {
	m := &p.mailbox
	if m.again = m.fetching; m.fetching || p.gone || !z.rules.TakesPosts() {
		return
	}
	m.fetching = true
	z.host.FetchPosts(p.UID, m.last, func(posts []store.Post) {
		for _, post := range posts {
			if p.gone || !z.rules.TakesPosts() {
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

// deliver runs a post's handler. If that is undone or left out, the post stays
// stored and is offered again when the player next enters a zone.
func (z *Zone) deliver(p *Player, post store.Post) {
	z.hear(listener{"post", post.Topic}, always, count{relays: post.Relays}, func() error {
		z.txn.writes = true
		z.onApply(func() {
			b := z.ledger.open
			b.delivered = append(b.delivered, post.ID)
			b.players[p] = struct{}{} // so that the character's epoch guards the deletion
		})
		return z.rules.Post(p, post.Topic, post.Data)
	})
}
