package accounts

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/store"
)

// loginNumber applies the rule for returns. Each new login takes the account's next
// number. A client that returns gives the number of its login, and is refused if
// that login was kicked or a newer one has come. For a new login, returnTo is 0.
func loginNumber(logins store.Logins, returnTo uint64) (uint64, error) {
	switch {
	case returnTo == 0, returnTo > logins.Newest: // a restored backup may not know the client's login
		return logins.Newest + 1, nil
	case returnTo == logins.Kicked:
		return 0, &Barred{ErrKicked, logins.KickText}
	case returnTo < logins.Newest:
		return 0, ErrReplaced
	}
	return returnTo, nil
}

// kickRetry separates the tries to store a kick while the database is away.
const kickRetry = 250 * time.Millisecond

// Kicks takes kicks to the database, where every gateway finds them when a client
// returns. Any goroutine may use it.
type Kicks struct {
	store *store.Store
	log   *slog.Logger
	wake  chan struct{}

	mu sync.Mutex
	// unsaved has one kick for each account. Nobody logs in while the database
	// is away, so it holds no more than the server had players.
	unsaved map[uint64]kick
}

type kick struct {
	login uint64
	text  string
}

// NewKicks returns a Kicks that stores nothing until Run.
func NewKicks(db *store.Store, log *slog.Logger) *Kicks {
	return &Kicks{store: db, log: log, wake: make(chan struct{}, 1), unsaved: map[uint64]kick{}}
}

// Add notes that the player of a login was kicked. It never waits.
func (k *Kicks) Add(account, login uint64, text string) {
	text = strings.ToValidUTF8(text[:min(len(text), maxReasonBytes)], "")
	k.mu.Lock()
	defer k.mu.Unlock()
	if login > k.unsaved[account].login {
		k.unsaved[account] = kick{login, text}
	}
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Run stores kicks as they come, and waits out the database's outages. When ctx
// ends it makes one last try.
func (k *Kicks) Run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-k.wake:
		case <-ctx.Done():
		}
		for tries := 0; ctx.Err() == nil; tries++ {
			err := k.save(ctx)
			if err == nil {
				break
			}
			if tries == 0 && ctx.Err() == nil {
				k.log.Warn("cannot store a kick until the database answers", "error", err)
			}
			pause.For(ctx, kickRetry)
		}
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := k.save(last); err != nil {
		k.log.Warn("a kick was not stored, so its player can return if they never heard of it", "error", err)
	}
}

func (k *Kicks) save(ctx context.Context) error {
	k.mu.Lock()
	unsaved := maps.Clone(k.unsaved)
	k.mu.Unlock()
	for account, kick := range unsaved {
		if err := k.store.RecordKick(ctx, account, kick.login, kick.text); err != nil && !errors.Is(err, store.ErrNoAccount) {
			return err
		}
		k.mu.Lock()
		if k.unsaved[account] == kick {
			delete(k.unsaved, account)
		}
		k.mu.Unlock()
	}
	return nil
}
