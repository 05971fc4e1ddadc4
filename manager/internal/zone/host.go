package zone

import (
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/callout"
)

// Host is what lies outside a zone. No method blocks. Callbacks are run later,
// on the zone's goroutine.
type Host interface {
	// Departed tells that a player is gone and saved, with every verdict sent.
	Departed(Departure)
	// Publish sends a message to every zone.
	Publish(Publication)
	// GrowChain counts a post or a publication that a handler has added to a chain.
	GrowChain(chain uint32, byPost bool)
	// CheckChain returns a script's error if a chain is too large to grow wider.
	CheckChain(chain uint32) error
	// FetchPosts reads some of a player's posts, from after the given id.
	FetchPosts(of *Session, after uint64, done func([]store.Post))
	// Query runs a script's SQL, after the zone's earlier queries.
	Query(q Query, done func(QueryResult))
	// Call makes a request to one of the operator's services.
	Call(r callout.Request, done func(CallResult))
	// LookUp reads committed data.
	LookUp(l Lookup, done func(LookupResult))

	// Failed reports a script's mistake.
	Failed(what string, err error)
	// Dropped reports a handler that had no effect, and whose outcome nobody waits for. It was undone
	// because the backlog is full, or skipped because it keeps running away.
	Dropped(what string)
	// Ignored reports a post that is deleted although its handlers changed nothing.
	Ignored(topic string)
	// Answered reports the timed events whose verdicts have just been sent.
	Answered([]Timing)

	// RunFor runs a stretch of a task, now or later, and charges its time to the
	// payer. One payer's stretches keep their order.
	RunFor(payer Payer, turn func())
	// Overrun reports whether the tick, or the callback in progress, has used up its
	// share of time. Scripts that can be put off should then be.
	Overrun() bool

	// Request asks for shared objects, by their sorted names. The host calls Granted
	// when the zone has them all, and Recall for each one that another zone then wants.
	Request(set []string)
	// Release gives an object up.
	Release(name string)

	// SetGroup has a player join or leave a group.
	SetGroup(of *Session, group string, member bool)
	// GroupSize counts a group's members in all zones.
	GroupSize(group string) int
	// Notify sends a notice to players in any zone.
	Notify(Notification)

	// CheckJobs returns a script's error if no more jobs of that name may be stored.
	CheckJobs(name string) error
	// FetchJobs reads the jobs that are due, and when the next one is, or 0.
	FetchJobs(f JobFetch, done func(due []store.Job, next int64))

	// Reserve returns the instance that a player would enter, which will not end
	// before they do. Its error is a *Rejection.
	Reserve(of *Session, mapName, key string) (store.Instance, error)
	// Unreserve takes back a player's latest reservation.
	Unreserve(of *Session)
	// Closed tells that this instance's closing is committed.
	Closed()
}
