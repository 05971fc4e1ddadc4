// Package realm runs a world's zones and moves players between them and the store. Each
// zone has a runner, whose goroutine owns it. The directory of who is where is shared,
// under one lock that is never held across a wait.
//
// A zone that loses its state, as when the database refuses a commit, is reopened: loaded again from
// the store. Each loading is one life of the zone, and has its own host. A session is a player's
// whole time in the world, and a visit their stay in one zone.
package realm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/callout"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/world"
)

// Store is the part of a store.Lease that a realm uses.
type Store interface {
	StartWorld(ctx context.Context) (store.Start, error)
	LoadZone(ctx context.Context, name string) (store.Zone, error)
	LoadCharacter(ctx context.Context, id uint64) (store.Character, error)
	Commit(ctx context.Context, c *store.Commit) error
	Posts(ctx context.Context, character, after uint64, limit int) ([]store.Post, error)
	MigrateWorld(ctx context.Context, folder fs.FS) error
	Query(ctx context.Context, text string, args []any) (columns []string, rows [][]any, err error)
	Exec(ctx context.Context, text string, args []any) (affected, lastID int64, err error)

	Claim(ctx context.Context, names []string, epoch uint64) ([]store.Object, error)
	DropClaims(ctx context.Context, objects []store.Object) error
	ReadObject(ctx context.Context, name string) (map[string]string, error)
	ListObjects(ctx context.Context, ask store.Listing) ([]store.Object, error)

	Profiles(ctx context.Context, ids []uint64) ([]store.Profile, error)
	ProfilesNamed(ctx context.Context, name string) ([]store.Profile, error)
	ReadCharacter(ctx context.Context, id uint64) (map[string]string, error)

	DueJobs(ctx context.Context, now int64, except []uint64, limit int, without ...string) (due []store.Job, next int64, err error)
	SetCronJobs(ctx context.Context, declared []store.Job) (added, deleted []store.Job, err error)
	HastenJobs(ctx context.Context, c store.JobChoice, now int64, except []uint64) ([]store.Job, error)
	Receipts(ctx context.Context, job, key string) ([]store.Receipt, error)
	PurgeReceipts(ctx context.Context, before int64) error

	CharacterEpoch(ctx context.Context, id uint64) (uint64, error)
	EditCharacter(ctx context.Context, id, epoch uint64, decide func(values map[string]string) (store.Edit, error)) error

	LoadInstance(ctx context.Context, run store.Instance, kept bool) (store.Zone, error)
	PurgeInstance(ctx context.Context, zone string) error

	Deletions(ctx context.Context, after uint64, limit int) ([]store.Deletion, error)
	ScheduleDeletionJob(ctx context.Context, character uint64, due int64) error
	Erase(ctx context.Context, character uint64) error
}

// Config describes a realm. World and Store are needed.
type Config struct {
	World           *world.World
	Store           Store
	View            float64       // how far players see; 24 units if zero
	Speed           float64       // how fast they walk; 6 units a second if zero
	FeedBudget      int           // bytes a second for each player; zone.DefaultFeedBudget if zero
	MaxScriptMemory int           // what a zone may keep in Lua; 1 GiB if zero
	ScriptBudget    time.Duration // of each handler; luavm.DefaultBudget if zero
	MaxInstances    int           // DefaultMaxInstances if zero
	Seed            uint64
	Log             *slog.Logger

	// Call answers scripts' requests to services. Without it, there are no services.
	Call func(context.Context, callout.Request) (callout.Response, error)

	// Failed gets scripts' mistakes and Print what they log, on the zones' goroutines.
	Failed func(zone, what string, err error)
	Print  func(zone, where, text string)
	// Warn, if set, gets scripts' slips, from each zone that meets them.
	Warn func(world.Problem)
}

// Realm is a running world.
type Realm struct {
	cfg       Config
	world     atomic.Pointer[world.World]
	origin    time.Time
	zones     atomic.Pointer[[]*runner] // see zones.go
	startZone string
	running   chan struct{} // closed by Run

	// What differs between a server and a Manual realm.
	clock    func() time.Time
	async    func(func())
	launch   func(*runner)
	pause    func(time.Duration) error
	runZones func() // set only in a Manual, where no goroutines run the zones

	ctx         context.Context // ends all work in the background
	stop        context.CancelCauseFunc
	work        sync.WaitGroup
	loads       chan struct{} // a semaphore for loads from the store
	claims      chan struct{} // the same for claims of shared objects
	lookups     chan struct{} // and for scripts' reads
	chores      serialQueue   // deletions that nobody waits for
	reloading   sync.Mutex
	changedMaps atomic.Pointer[[]string] // since the start, as of the last reload

	directory directory
	holds     holds
	instances instances
	serial    uint64 // see nextSerial
	jobs      jobCounts
	requests  requests
	chains    chainSizes
	counters  counters

	failedJobs, refusedInstances, failedErasures *rate.Limiter // how often those are logged
}

// New migrates the world's tables, loads its zones and runs their start hooks.
// Nothing more happens until Run.
func New(ctx context.Context, cfg Config) (*Realm, error) {
	r := newRealm(cfg)
	r.clock, r.async, r.pause = time.Now, r.work.Go, r.sleep
	r.launch = func(run *runner) { r.work.Go(run.loop) }
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

func newRealm(cfg Config) *Realm {
	cfg.View, cfg.Speed = cmp.Or(cfg.View, 24), cmp.Or(cfg.Speed, 6)
	cfg.MaxScriptMemory = cmp.Or(cfg.MaxScriptMemory, defaultScriptMemory)
	cfg.MaxInstances = cmp.Or(cfg.MaxInstances, DefaultMaxInstances)
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	if cfg.Failed == nil {
		cfg.Failed = func(string, string, error) {}
	}
	if cfg.Call == nil {
		cfg.Call = callout.Services{}.Call
	}
	if cfg.Print == nil {
		cfg.Print = func(string, string, string) {}
	}
	r := &Realm{cfg: cfg, startZone: cfg.World.Atlas.Start().Name, running: make(chan struct{}), loads: make(chan struct{}, maxLoads)}
	r.ctx, r.stop = context.WithCancelCause(context.Background())
	r.claims, r.lookups = make(chan struct{}, maxLoads), make(chan struct{}, maxLoads)
	r.directory.seats, r.directory.groups = map[uint64]*seat{}, map[string]map[*session]struct{}{}
	r.directory.byAccount = map[uint64]*seat{}
	r.holds.objects, r.jobs.limit = map[string]*object{}, maxStoredJobs
	r.instances = instances{byID: map[string]*instance{}, latest: map[instanceName]*instance{}, begunBy: map[uint64]int{}, barred: map[string]bool{}}
	r.failedJobs, r.refusedInstances = rate.NewLimiter(rate.Every(warningPause), 1), rate.NewLimiter(rate.Every(warningPause), 1)
	r.failedErasures = rate.NewLimiter(rate.Every(warningPause), 1)
	r.requests.open, r.requests.reserved = map[string]int{}, map[requestKey]chan struct{}{}
	r.zones.Store(new([]*runner))
	r.changedMaps.Store(new([]string))
	r.chains = chainSizes{maxPublications: maxChainPublications, maxPosts: maxChainPosts, sizes: map[chainPart]chainSize{}}
	r.world.Store(cfg.World)
	r.counters.scripts = scriptTotals{other: otherFiles, files: map[string]*fileTotals{}}
	r.counters.eventTimes = scriptTotals{other: otherCost, files: map[string]*fileTotals{}}
	r.counters.scripts.expect(cfg.World)
	r.counters.instanced = newInstanceTotals(cfg.World.Atlas)
	return r
}

func (r *Realm) open(ctx context.Context) (err error) {
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	if err := r.migrate(ctx, r.cfg.World); err != nil {
		return err
	}
	start, err := r.cfg.Store.StartWorld(ctx)
	if err != nil {
		return err
	}
	r.origin, r.serial, r.jobs.byName = r.clock(), start.Number<<serialBits, start.Jobs
	// All are listed first, so that each hears what the others publish as they start.
	for _, l := range r.cfg.World.Atlas {
		if !l.Instanced() {
			r.addRunner(l.Name, l, nil)
		} else if _, err := script.Rehearse(r.cfg.World, l, r.origin); err != nil {
			return err
		}
	}
	for _, run := range r.runners() {
		stored, err := run.load(ctx)
		if err != nil {
			return fmt.Errorf("loading the zone %q: %w", run.id, err)
		}
		if err := run.start(stored); err != nil {
			return err
		}
	}
	r.resumeInstances(start.Instances)
	return nil
}

// nextSerial returns a number above all that this or an earlier start has used, for
// an object's epoch or an instance's id. The caller holds the lock.
func (r *Realm) nextSerial() uint64 {
	r.serial++
	return r.serial
}

func (r *Realm) migrate(ctx context.Context, w *world.World) error {
	if w.Migrations == nil {
		return nil
	}
	return r.cfg.Store.MigrateWorld(ctx, w.Migrations)
}

var errClosed = errors.New("the server is shutting down")

// Run runs the zones until ctx ends. It then takes every player out and saves,
// for as long as grace allows. It returns an error only if it could not go on.
func (r *Realm) Run(ctx context.Context, grace time.Duration) error {
	defer r.Close()
	r.work.Go(r.watchDeletions)
	close(r.running)
	r.work.Go(r.purgeReceipts)
	select {
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	case <-ctx.Done():
	}
	deadline, cancel := context.WithTimeout(r.ctx, grace)
	defer cancel()
	if !r.drain(deadline) {
		r.cfg.Log.Warn("stopping before the database answered; every confirmed event is stored, but recent positions and unconfirmed events may not be")
	}
	return nil
}

// drain reports whether every player left, and every zone saved, in time.
func (r *Realm) drain(ctx context.Context) bool {
	await := func(done <-chan struct{}) bool {
		select {
		case <-done:
			return true
		case <-ctx.Done():
			return false
		}
	}
	if !await(r.closeDoors()) {
		return false
	}
	r.lock()
	// An instance that still waits for an earlier one has nobody in it, and nothing to save.
	all := slices.DeleteFunc(slices.Clone(r.runners()), func(run *runner) bool { return run.instance != nil && run.instance.earlier != nil })
	for _, run := range all {
		run.closing.Store(true)
		run.do(func() { run.draining = true })
	}
	r.unlock()
	for _, run := range all {
		if !await(run.stopped) {
			return false
		}
	}
	return true
}

// Fail stops a realm at once, without saving. Run returns the error.
func (r *Realm) Fail(err error) { r.stop(err) }

// Close frees a realm that is not running. Run does so itself.
func (r *Realm) Close() {
	r.lock()
	r.directory.closed = true // so that no join starts work that nobody waits for
	r.unlock()
	r.stop(errClosed)
	r.work.Wait()
	for _, run := range r.runners() {
		run.close()
	}
}
