//go:build unix

package acceptance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// costlyEvent's "top" sorts a leaderboard of 2,000 rows, which takes 12 to 20 ms.
const costlyEvent = `
on("start", function()
  local rows = {}
  for i = 1, 2000 do rows[i] = { name = "player" .. i, score = i * 6151 % 9973 } end
  zone:set("rows", rows)
end)
event "top" { run = function()
  local rows = zone:get("rows")
  table.sort(rows, function(a, b) return a.score > b.score end)
  return rows[1]
end }
event "earn" { run = function(player) player:add("gold", 1) end }`

// BenchmarkBystander reports how long a player's stored events wait, and how
// often the zone ticks, while three others have each sent 1,000 costly events.
func BenchmarkBystander(b *testing.B) {
	s := proctest.Serve(b, "--world", proctest.World(b, map[string]string{"game.lua": costlyEvent}))
	bystander := servertest.Join(b, s.ClientConfig("bystander"))
	var hogs []*servertest.Player
	for i := range 3 {
		hogs = append(hogs, servertest.Join(b, s.ClientConfig(fmt.Sprint("hog", i))))
	}
	const ticks = `superserver_zone_ticks_total{zone="main"}`
	var waits []time.Duration
	began, ticked := time.Now(), s.Metric(ticks)
	for b.Loop() {
		var last *client.Ticket
		for i := range 3000 {
			var err error
			last, err = hogs[i%3].Send("top", nil)
			noError(b, err)
		}
		for done := false; !done; {
			sent := time.Now()
			bystander.Do("earn", nil)
			waits = append(waits, time.Since(sent))
			select {
			case <-last.Done():
				done = true
			case <-time.After(50 * time.Millisecond):
			}
		}
	}
	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(waits[len(waits)-1].Seconds()*1000, "slowest-ms")
	b.ReportMetric((s.Metric(ticks)-ticked)/time.Since(began).Seconds(), "ticks/s")
}

// maze is a map of one corridor, which winds through 1,023 tiles a side.
func maze() string {
	const side = 1023
	rows := make([]string, side)
	for y := range rows {
		row := slices.Repeat([]string{fmt.Sprint(y % 2)}, side)
		row[y/2%2*(side-1)] = "0"
		rows[y] = strings.Join(row, ",")
	}
	return fmt.Sprintf(`<map orientation="orthogonal" width="%[1]d" height="%[1]d" tilewidth="1" tileheight="1">
<tileset firstgid="1" name="t" tilewidth="1" tileheight="1" tilecount="1" columns="1"/>
<layer name="walls" width="%[1]d" height="%[1]d"><data encoding="csv">%s</data></layer></map>`, side, strings.Join(rows, ",\n"))
}

// BenchmarkShortTrip reports how long an NPC waits to set out on a trip of about
// 1,000 tiles, alone and when 50 others have just asked for a way across a maze.
func BenchmarkShortTrip(b *testing.B) {
	world := proctest.World(b, map[string]string{"zones/maze.tmx": maze(), "game.lua": `
npc "rat" {}
event "go" { run = function(player, args)
  for _, rat in ipairs(zone.state) do rat:despawn() end
  zone.state = {}
  for i = 1, args.others + 1 do
    zone.state[i] = zone:spawn("rat", 500.5, i > args.others and 500.5 or 0.5)
    zone.state[i]:task(function(rat) rat:walk_to(500.5, i > args.others and 502.5 or 1022.5) end)
  end
  local rat = zone.state[args.others + 1]
  task(function()
    repeat wait() until rat.x ~= 500.5
    player:send("moving")
  end)
end }`})
	for _, others := range []int{0, 50} {
		b.Run(fmt.Sprint(others, " others"), func(b *testing.B) {
			p := servertest.Join(b, proctest.Serve(b, "--world", world).ClientConfig("ana"))
			for b.Loop() {
				p.Do("go", map[string]int{"others": others})
				servertest.Await[client.Notice](p, nil)
			}
		})
	}
}
