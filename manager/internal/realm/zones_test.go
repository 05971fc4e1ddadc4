package realm

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// place stores where a character will enter.
func (f *fixture) place(name, id string) {
	ctx := f.t.Context()
	c := must(f.lease.LoadCharacter(ctx, must(f.db.EnsureCharacter(ctx, name))))
	z := must(f.lease.LoadZone(ctx, "elsewhere"))
	change := store.CharacterChange{ID: c.ID, Epoch: c.Epoch, Location: store.Location{Zone: id, X: 1, Y: 2}}
	if err := f.lease.Commit(ctx, &store.Commit{Zone: z.Name, Epoch: z.Epoch, Number: z.Commit + 1, Characters: []store.CharacterChange{change}}); err != nil {
		f.t.Fatal(err)
	}
}

func TestTwoZonesOfOneMapKeepTheirOwnPlayersAndValues(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(`
		event "dig" { run = function() return zone.name .. zone:add("holes", 1) .. #zone:players() end }
		on("logout", function() zone:add("logouts", 1) end)`)})
	f.runMap("b/1", "b")
	f.place("ana", "b")
	f.place("ben", "b/1")
	g := f.connect()
	ana, ben := g.join("ana"), g.join("ben")
	f.RunUntilIdle()
	ana.send("dig", "")
	ben.send("dig", "")
	ben.send("dig", "")
	f.RunUntilIdle()
	if got := fmt.Sprint(ana.placement.Zone, ana.verdicts[0].Reply, ben.placement.Zone, ben.verdicts[1].Reply); got != `b"b11"b/1"b21"` {
		t.Fatal(got)
	}

	stopped := must(f.StopZone("b/1"))
	if err := f.StartZone(t.Context(), "b/1", f.cfg.World.Atlas[1]); err == nil {
		t.Fatal("a zone was started while it stopped")
	}
	f.RunUntilIdle()
	<-stopped
	if f.Zone("b/1") != nil || ben.closed.Reason != cryptoudp.ReasonRestart || ana.closed != nil {
		t.Fatalf("after the stop, ben has %+v and ana %+v", ben.closed, ana.closed)
	}
	f.runMap("b/1", "b")
	ben = g.join("ben")
	f.RunUntilIdle()
	if at := ben.placement; at.Zone != "b/1" || at.Position.Y != 2 || f.number("b/1", "holes") != 2 || f.number("b/1", "logouts") != 1 {
		t.Fatalf("ben is back at %+v, with %d holes", at, f.number("b/1", "holes"))
	}

	must(f.StopZone("b/1"))
	ben = g.join("ben")
	if f.RunUntilIdle(); ben.placement.Zone != "a" {
		t.Fatalf("without his zone, ben is in %q", ben.placement.Zone)
	}
	if _, err := f.StopZone("a"); err == nil {
		t.Fatal("the start zone was stopped")
	}
}

func TestAZoneThatFailsToStartLeavesNothingBehind(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(`if zone:get("broken") then error("no") end on("start", function() zone:set("broken", true) end)`)})
	must(f.StopZone("b"))
	f.RunUntilIdle()
	run := must(f.addRunner("b", f.cfg.World.Atlas[1]))
	f.place("ana", "b")
	ana := f.connect().join("ana")
	f.pending[0]() // her load, which finds the zone listed
	f.pending = nil
	if err := run.start(t.Context()); err == nil || !strings.Contains(err.Error(), "game.lua:1") {
		t.Fatal(err)
	}
	if ana.closed == nil || len(f.Residents()) > 0 || len(f.Stats().Zones) != 2 {
		t.Errorf("ana has %+v, among %v in %+v", ana.closed, f.Residents(), f.Stats().Zones)
	}
}

func TestZonesStartAndStopWhileTheRealmReloadsAndPublishes(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	version := func(n int) string {
		return fmt.Sprintf(`every(0.05, function() zone:set("version", %d) publish("hello") end) subscribe("hello", function() end)`, n)
	}
	db := must(store.OpenMemory(t.Context()))
	defer db.Close()
	lease := must(db.Acquire(t.Context()))
	defer lease.Release()
	r := must(New(t.Context(), Config{World: threeZones(version(0)), Store: lease}))
	ctx, stop := context.WithCancel(t.Context())
	var running, busy errgroup.Group
	running.Go(func() error { return r.Run(ctx, time.Minute) })

	const reloads, zones = 10, 4
	busy.Go(func() (err error) {
		for n := 1; n <= reloads && err == nil; n++ {
			err = r.Reload(ctx, threeZones(version(n)))
		}
		return err
	})
	for i := range zones {
		busy.Go(func() error {
			for round, id := 0, fmt.Sprint("copy", i); ; round++ {
				if err := r.StartZone(ctx, id, r.cfg.World.Atlas[1]); err != nil || round == 10 {
					return err
				}
				r.Stats()
				must(r.Look(ctx, id))
				<-must(r.StopZone(id))
			}
		})
	}
	if err := busy.Wait(); err != nil {
		t.Error(err)
	}
	// Every zone has the last scripts, wherever in a reload it started.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		err := r.inEveryZone(ctx, func(run *runner) error {
			if got := run.zone.Values.Get("version"); got != fmt.Sprint(reloads) {
				return fmt.Errorf("%s runs version %s", run.id, got)
			}
			return nil
		})
		if err == nil || time.Now().After(deadline) {
			if n := len(r.runners()); err != nil || n != 3+zones {
				t.Errorf("%d zones: %v", n, err)
			}
			break
		}
	}
	stop()
	if err := running.Wait(); err != nil {
		t.Error(err)
	}
}

func TestOnlyPlainDataCrossesZones(t *testing.T) {
	var check func(path string, of reflect.Type)
	check = func(path string, of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.UnsafePointer, reflect.Interface, reflect.Func, reflect.Chan:
			t.Errorf("%s is a %s", path, of)
		case reflect.Map:
			check(path+" key", of.Key())
			fallthrough
		case reflect.Slice, reflect.Array:
			check(path+"[]", of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				check(path+"."+field.Name, field.Type)
			}
		}
	}
	for _, crossing := range []any{traveller{}, zone.Publication{}, store.Post{}} {
		check(fmt.Sprintf("%T", crossing), reflect.TypeOf(crossing))
	}
}
