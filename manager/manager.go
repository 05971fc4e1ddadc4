// Package manager runs a world: its zones, their Lua scripts and NPCs, and the
// commits that make an accepted event durable. It touches no client's socket;
// gateways reach it through links. Programs run one through package server, and
// call [Check] and [Test] to try a world.
//
// Each zone is owned by one goroutine. A Manager's methods may be called from any.
package manager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/callout"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/tiled"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/zone"
)

const (
	// maxView keeps what one player sees well below a whole large zone.
	maxView = 512
	// stopGrace is how long saving may take when Run ends.
	stopGrace = 10 * time.Second
)

// The range of Config.FeedBudget, in KiB a second.
const minFeedBudget, maxFeedBudget = 8, 1 << 16

// Config describes a manager. World and Store are needed.
type Config struct {
	World fs.FS // the world's folder, which Reload reads again
	Store *store.Store
	Lease *store.Lease // the Store's lease, if the caller holds it; otherwise New takes it
	View  float64      // how far players see; 24 units if zero
	Speed float64      // how fast they walk; 6 units a second if zero
	Log   *slog.Logger // nil logs nothing
	// ScriptBudget is about how long one handler may run, from 10 ms to 2 s; 100 ms if zero.
	ScriptBudget time.Duration
	// FeedBudget is how many KiB a second one player's feed should carry. Past it, the player is
	// told of distant steps less often. It is from 8 to 65,536; 48 if zero.
	FeedBudget int
	// MaxInstances is how many instances may run at once, of all maps together; 2,000 if zero.
	MaxInstances int
	// Services are what scripts may call with http.request; nil for none. It is a pointer
	// so that a Config can be compared with ==.
	Services *Services
}

// Services maps the names that scripts give to http.request to their services.
type Services map[string]Service

// Service is an HTTP service that scripts may call. Scripts can reach no other address.
type Service struct {
	// URL begins with http:// or https://. The path that a script gives is appended to it.
	URL string
	// SecretURL says that the URL is itself a credential, as a webhook's is. If the service
	// repeats a part of it in a response, the script gets "(hidden)" there.
	SecretURL bool
	// Headers are sent with every request. Their values are hidden in responses in the same way.
	Headers map[string]string
	// Timeout is for one request: 10 seconds if zero, and at most 50.
	Timeout time.Duration
}

// Manager runs a world.
type Manager struct {
	cfg     Config
	lease   *store.Lease
	realm   *realm.Realm
	journal *journal
	callout callout.Services
	atlas   layout.Atlas   // the maps that the zones run
	project *tiled.Project // the one that the maps were read with
	edition atomic.Uint64  // see [oversee.Maps]

	ctx      context.Context // ends when the realm has stopped
	stop     context.CancelFunc
	mu       sync.Mutex // keeps Connect from starting a watcher while release waits for them
	watchers sync.WaitGroup
}

// New reads the world, takes the database's lease and starts the zones, which
// wait for Run. Call Run or Close.
func New(ctx context.Context, cfg Config) (*Manager, error) {
	switch {
	case cfg.World == nil || cfg.Store == nil:
		return nil, errors.New("manager: Config needs a World and a Store")
	case !(cfg.View >= 0 && cfg.View <= maxView):
		return nil, fmt.Errorf("the view must be at most %d units and not negative; it is %g", maxView, cfg.View)
	case !(cfg.Speed >= 0 && cfg.Speed <= zone.MaxSpeed):
		return nil, fmt.Errorf("the speed must be at most %d units a second and not negative; it is %g", zone.MaxSpeed, cfg.Speed)
	case cfg.FeedBudget != 0 && (cfg.FeedBudget < minFeedBudget || cfg.FeedBudget > maxFeedBudget):
		return nil, fmt.Errorf("the feed budget must be from %d to %d KiB a second; it is %d", minFeedBudget, maxFeedBudget, cfg.FeedBudget)
	case cfg.MaxInstances < 0:
		return nil, errors.New("manager: MaxInstances cannot be negative; use 0 for the default")
	}
	if err := cmp.Or(luavm.CheckBuild(), luavm.CheckBudget(cfg.ScriptBudget)); err != nil {
		return nil, err
	}
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	m := &Manager{cfg: cfg, journal: newJournal(cfg.Log)}
	services := map[string]callout.Config{}
	for name, s := range *cmp.Or(cfg.Services, &Services{}) {
		services[name] = callout.Config(s)
	}
	var err error
	if m.callout, err = callout.New(services); err != nil {
		return nil, err
	}
	w, err := m.readWorld()
	if err != nil {
		return nil, err
	}
	m.atlas, m.project = w.Atlas, w.Project
	m.edition.Store(rand.Uint64()) // so that it differs from another manager's
	if m.lease = cfg.Lease; m.lease == nil {
		if m.lease, err = cfg.Store.Acquire(ctx); err != nil {
			return nil, err
		}
	}
	// The lease is kept from now on, since migrations and start hooks may be slow.
	m.ctx, m.stop = context.WithCancel(context.Background())
	lost := make(chan error, 1)
	m.watchers.Go(func() { lost <- m.lease.Keep(m.ctx) })
	m.realm, err = realm.New(ctx, realm.Config{
		World: w, Store: m.lease, View: cfg.View, Speed: cfg.Speed, MaxInstances: cfg.MaxInstances, FeedBudget: cfg.FeedBudget << 10, Seed: rand.Uint64(),
		Log: cfg.Log, Failed: m.journal.failed, Print: m.journal.print, Warn: m.journal.warn, ScriptBudget: cfg.ScriptBudget,
		Call: m.callout.Call,
	})
	if err != nil {
		m.release()
		return nil, firstProblem(err)
	}
	m.watchers.Go(func() {
		if err := <-lost; err != nil {
			m.realm.Fail(err)
		}
	})
	m.watchers.Go(func() {
		if err := cfg.Store.Watch(m.ctx); err != nil {
			m.realm.Fail(err)
		}
	})
	return m, nil
}

func (m *Manager) readWorld() (*world.World, error) {
	w, err := world.Load(m.cfg.World)
	if err != nil {
		return nil, firstProblem(err)
	}
	for _, warning := range w.Warnings {
		m.cfg.Log.Warn(maybeMistake, "warning", warning)
	}
	return w, nil
}

// firstProblem cuts a world's errors down to one line.
func firstProblem(err error) error {
	all := world.Joined(err)
	if all == nil {
		return err
	}
	if len(all) > 1 {
		return fmt.Errorf("%w (and %d more; `superserver check` lists them all)", all[0], len(all)-1)
	}
	return fmt.Errorf("%w (mend that line; `superserver check` tries a world without starting it)", all[0])
}

// LeaseID is the name under which the manager holds the database, by which gateways find it.
func (m *Manager) LeaseID() string { return m.lease.ID() }

// Connect serves a gateway until its link breaks. Call it before the gateway sends.
func (m *Manager) Connect(end link.ManagerEnd) {
	port := m.realm.Connect(end)
	end.Listen(port.Receive)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ctx.Err() != nil {
		end.Close()
		return
	}
	m.watchers.Go(func() {
		select {
		case <-end.Done():
			port.Close()
		case <-m.ctx.Done():
		}
	})
}

// Run runs the world until ctx ends. It then closes every session as a restart,
// saves, and returns nil. It fails only if another server has taken the database,
// or if SQLite's files were deleted or replaced.
func (m *Manager) Run(ctx context.Context) error {
	defer m.release()
	err := m.realm.Run(ctx, stopGrace)
	if errors.Is(err, store.ErrLeaseLost) {
		return fmt.Errorf("another server has taken over %s while this one was frozen or cut off; nothing confirmed is lost: run one server for each database", m.cfg.Store)
	}
	return err
}

// Close frees a manager that will not be Run.
func (m *Manager) Close() {
	m.realm.Close()
	m.release()
}

func (m *Manager) release() {
	m.mu.Lock()
	m.stop()
	m.mu.Unlock()
	m.watchers.Wait()
	m.lease.Release()
	m.callout.Close()
}

// Reload reads the world's scripts again and gives them to every zone, or after
// an error to none. Players stay, and NPCs keep their state. Maps are not reloaded.
func (m *Manager) Reload(ctx context.Context) error {
	w, err := m.readWorld()
	if err != nil {
		return err
	}
	m.journal.forgetSlips()
	if err := m.realm.Reload(ctx, w); err != nil {
		return firstProblem(err)
	}
	m.journal.forget()
	m.edition.Add(1)
	return nil
}
