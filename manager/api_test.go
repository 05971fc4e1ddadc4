package manager_test

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/world"
)

func TestTheLuaAPIDoesWhatItsOwnTestsSay(t *testing.T) {
	var report strings.Builder
	result, err := manager.Test(t.Context(), os.DirFS("testdata/api"), manager.TestConfig{Out: &report})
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

func TestAHundredReloadsDoNotGrowMemory(t *testing.T) {
	db := must(store.OpenMemory(t.Context()))
	defer db.Close()
	lease := must(db.Acquire(t.Context()))
	defer lease.Release()
	load := func() *world.World { return must(world.Load(os.DirFS("testdata/api"))) }
	m := must(realm.NewManual(t.Context(), realm.Config{World: load(), Store: lease}, time.Unix(1e9, 0)))
	defer m.Close()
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

func TestAFileThatRunsAwayWhileLoadingNeverReachesALiveZone(t *testing.T) {
	db := must(store.OpenMemory(t.Context()))
	defer db.Close()
	lease := must(db.Acquire(t.Context()))
	defer lease.Release()
	load := func(source string) *world.World {
		return must(world.Load(fstest.MapFS{"game.lua": {Data: []byte(`log("loading") ` + source)}}))
	}
	loads := 0
	cfg := realm.Config{World: load(""), Store: lease, Print: func(_, _, _ string) { loads++ }}
	m := must(realm.NewManual(t.Context(), cfg, time.Unix(1e9, 0)))
	defer m.Close()
	err := m.Reload(t.Context(), load(`while true do local _ = ("x"):rep(1e6) end`))
	if err == nil || !strings.Contains(err.Error(), "game.lua:1") || loads != 1 {
		t.Errorf("the live zone ran %d loads, and the reload gave %v", loads, err)
	}
}
