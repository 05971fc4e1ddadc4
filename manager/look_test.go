package manager_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
)

// stuck returns a manager whose zones never run.
func stuck(t *testing.T, files fstest.MapFS) oversee.World {
	db := must(store.OpenMemory(t.Context()))
	t.Cleanup(func() { db.Close() })
	m := must(manager.New(t.Context(), manager.Config{World: files, Store: db}))
	t.Cleanup(m.Close)
	return m.Oversee()
}

func TestLooksAtAStuckZoneTimeOutAndDoNotPileUp(t *testing.T) {
	m := stuck(t, fstest.MapFS{"rules/a.lua": {}})
	before := m.Stats().Zones[0].Queued
	for range 20 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		_, err := m.Look(ctx, "main")
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
	}
	if queued := m.Stats().Zones[0].Queued - before; queued != 1 {
		t.Errorf("%d looks wait for the zone", queued)
	}
}

func TestScriptTotalsAreBoundedHoweverManyFilesThereAre(t *testing.T) {
	files := fstest.MapFS{}
	for i := range 520 {
		files[fmt.Sprintf("rules/%d.lua", i)] = &fstest.MapFile{}
	}
	scripts := stuck(t, files).Stats().Scripts
	if _, ok := scripts["other"]; !ok || len(scripts) != 501 {
		t.Errorf("%d files, with other: %v", len(scripts), ok)
	}
}
