package server_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// walledMap is 20 by 3 tiles, with a spawn at the left and a wall across one column.
func walledMap(column int) string {
	row := strings.Repeat("0,", column) + "1," + strings.Repeat("0,", 19-column)
	return fmt.Sprintf(`{"type":"map","orientation":"orthogonal","width":20,"height":3,"tilewidth":16,"tileheight":16,"layers":[
		{"type":"tilelayer","name":"walls","width":20,"height":3,"data":[%s]},
		{"type":"objectgroup","objects":[{"id":1,"name":"door","type":"spawn","point":true,"x":24,"y":24}]}]}`,
		strings.TrimSuffix(strings.Repeat(row, 3), ","))
}

func TestAWalkerWhoTravelsMeetsEachZonesOwnWalls(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		w.Config.World = servertest.World(map[string]string{
			"zones/main.tmj": walledMap(15), "zones/cave.tmj": walledMap(6),
			"travel.lua": `event "go" { args = { zone = "string" }, run = function(player, args) player:travel(args.zone, "door") end }`,
		})
		w.Restart()
		ana := w.join("ana", badLink)
		walls, next := map[string]int{"main": 15, "cave": 6}, map[string]string{"main": "cave", "cave": "main"}
		for i := range 12 {
			zone := next[ana.World().Zone]
			ana.send("go", map[string]string{"zone": zone})
			if i%3 == 2 {
				ana.host.KillStreams() // the placement then comes long before the snapshot
			}
			for ; ana.World().Zone != zone; time.Sleep(20 * time.Millisecond) {
				ana.check(ana.WalkToward(0.5+float64(i%2)*4, 0.5))
			}
			err := ana.WalkTo(w.t.Context(), 19, 1.5)
			world := ana.Newest()
			if gap := float64(walls[zone]) - world.Self.Position.X; !errors.Is(err, client.ErrStopped) || gap <= 0 || gap > 0.2 || !world.Walls.At(walls[zone], 1) {
				w.t.Fatalf("in %s, ana stops at %v: %v", zone, world.Self.Position, err)
			}
		}
		for _, v := range seen[client.Verdict](ana) {
			if !v.Accepted && v.Reason != events.ReasonStale {
				w.t.Errorf("%+v", v)
			}
		}
		if welcomes, placed := len(seen[client.Welcome](ana)), seen[client.Placed](ana); welcomes != 13 || len(placed) != 0 {
			w.t.Errorf("%d welcomes, and placed %+v", welcomes, placed)
		}
	})
}
