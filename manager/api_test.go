package manager_test

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/world"
)

func TestTheLuaAPIDoesWhatItsOwnTestsSay(t *testing.T) {
	var report strings.Builder
	result, err := manager.Test(t.Context(), os.DirFS("testdata/api"), manager.TestConfig{Out: &report, Timeout: 10 * time.Minute})
	if err != nil || result.Failed > 0 || result.Passed == 0 {
		t.Fatalf("%+v, %v\n%s", result, err, &report)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// manual returns a realm with a fake clock, on a database of its own.
func manual(t *testing.T, cfg realm.Config) *realm.Manual {
	db := must(store.OpenMemory(t.Context()))
	t.Cleanup(func() { db.Close() })
	lease := must(db.Acquire(t.Context()))
	t.Cleanup(func() { lease.Release() })
	cfg.Store = lease
	m := must(realm.NewManual(t.Context(), cfg, time.Unix(1e9, 0)))
	t.Cleanup(m.Close)
	return m
}

func TestAHundredReloadsDoNotGrowMemory(t *testing.T) {
	load := func() *world.World { return must(world.Load(os.DirFS("testdata/api"))) }
	m := manual(t, realm.Config{World: load()})
	heapAfter := func(reloads int) int {
		for range reloads {
			if err := m.Reload(t.Context(), load()); err != nil {
				t.Fatal(err)
			}
			m.Advance(100 * time.Millisecond)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, tasks := heapAfter(5), m.Stats().Zones[0].Tasks
	if grown := heapAfter(100) - before; grown > 256<<10 || m.Stats().Zones[0].Tasks != tasks {
		t.Errorf("the heap grew by %d bytes, and the tasks from %d to %d", grown, tasks, m.Stats().Zones[0].Tasks)
	}
}
