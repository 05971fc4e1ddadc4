package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestMain(m *testing.M) {
	if url := os.Getenv(holderVariable); url != "" {
		runHolder(url)
	}
	os.Exit(testdb.Main(m))
}

const (
	// shortLease is for tests that wait for a lease to end.
	shortLease = 400 * time.Millisecond
	// endlessLease is for tests that would never finish if they did.
	endlessLease = time.Hour
	// patience bounds a wait for something that must happen.
	patience = 2 * time.Minute
)

// fixture is a store with its lease, which nothing renews.
type fixture struct {
	*Lease
	t   testing.TB
	ctx context.Context
}

func openStore(t testing.TB, cfg Config) *Store {
	t.Helper()
	s, err := Open(t.Context(), cfg)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, s.Close()) })
	return s
}

func hold(t testing.TB, s *Store) fixture {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	l, err := s.Acquire(ctx)
	succeed(t, err)
	t.Cleanup(l.Release)
	return fixture{l, t, ctx}
}

func newFixture(t testing.TB, url string) fixture {
	t.Helper()
	return hold(t, openStore(t, Config{URL: url, Lease: shortLease}))
}

// everywhere runs the contract's test on each database.
func everywhere(t *testing.T, test func(t *testing.T, f fixture)) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) { test(t, newFixture(t, url)) })
}

// keep renews the lease until the test ends; the channel gets Keep's result.
func (f fixture) keep() <-chan error {
	ctx, cancel := context.WithCancel(f.ctx)
	result := make(chan error, 1)
	var wg sync.WaitGroup
	wg.Go(func() { result <- f.Keep(ctx) })
	f.t.Cleanup(func() { cancel(); wg.Wait() })
	return result
}

func (f fixture) zone(name string) Zone {
	f.t.Helper()
	z, err := f.LoadZone(f.ctx, name)
	succeed(f.t, err)
	return z
}

func (f fixture) character(name string) Character {
	f.t.Helper()
	id, err := f.s.EnsureCharacter(f.ctx, name)
	succeed(f.t, err)
	c, err := f.LoadCharacter(f.ctx, id)
	succeed(f.t, err)
	return c
}

// commit sends c as z's next commit.
func (f fixture) commit(z *Zone, c Commit) {
	f.t.Helper()
	succeed(f.t, f.Commit(f.ctx, nextCommit(*z, c)))
	z.Commit++
}

// retry commits until it is done or refused, as a zone does.
func (f fixture) retry(c *Commit) error {
	for {
		err := f.Commit(f.ctx, c)
		if err == nil || errors.Is(err, ErrRefused) || !pause.For(f.ctx, 10*time.Millisecond) {
			return err
		}
	}
}

func (f fixture) posts(to uint64) []Post {
	f.t.Helper()
	posts, err := f.Posts(f.ctx, to, 0, 0)
	succeed(f.t, err)
	return posts
}

func (f fixture) rows(query string, args ...any) [][]any {
	f.t.Helper()
	_, rows, err := f.Query(f.ctx, query, args)
	succeed(f.t, err)
	return rows
}

// raw runs SQL past every guard.
func (f fixture) raw(query string, args ...any) {
	f.t.Helper()
	_, err := f.s.slow.ExecContext(f.ctx, query, args...)
	succeed(f.t, err)
}

func (f fixture) await(event <-chan struct{}) {
	f.t.Helper()
	select {
	case <-event:
	case <-f.ctx.Done():
		f.t.Fatal("the event never came")
	}
}

func (f fixture) until(what string, done func() bool) {
	f.t.Helper()
	for !done() {
		if !pause.For(f.ctx, 10*time.Millisecond) {
			f.t.Fatal("never happened: " + what)
		}
	}
}

func nextCommit(z Zone, c Commit) *Commit {
	c.Zone, c.Epoch, c.Number = z.Name, z.Epoch, z.Commit+1
	return &c
}

func setting(c Character, pairs ...string) CharacterChange {
	return CharacterChange{ID: c.ID, Epoch: c.Epoch, Values: valuesOf(pairs...)}
}

func valuesOf(pairs ...string) map[string]string {
	values := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return values
}

func folderOf(pairs ...string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range valuesOf(pairs...) {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %.600s\nwant %.600s", fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func wantIs(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func wantRetryable(t testing.TB, err error) {
	t.Helper()
	if err == nil || errors.Is(err, ErrRefused) {
		t.Fatalf("got %v, want an error worth retrying", err)
	}
}

// wantMessage checks for an error of one line that has all the phrases.
func wantMessage(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "\n") {
			t.Fatalf("got %v, want one line with %q", err, phrase)
		}
	}
}
