package realm

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// smallLimit stands in for both limits on a chain's size, which would take long to reach.
const smallLimit = 200

// chainFixture runs a script in 33 zones, and gathers its errors.
func chainFixture(t *testing.T, source string) (f *fixture, mistakes *[]string) {
	maps := []string{"a", "b", "c"}
	for i := range 30 {
		maps = append(maps, fmt.Sprint("copy", i))
	}
	f, mistakes = watchedFixture(t, worldOf(source, maps...))
	f.chains.maxPublications, f.chains.maxPosts = smallLimit, smallLimit
	return f, mistakes
}

func TestEveryEndlessChainStopsAndStaysStopped(t *testing.T) {
	const prelude = `event "go" { run = function(player) post(player.uid, "ping") publish("ping", player.uid) end }
		local function turn() log("turn") end
		local function times(n, fn) for _ = 1, n do fn() end end `
	// A handler may finish, so a chain can pass its limit by one handler's messages in each zone.
	const zones, most = 33, smallLimit + 33
	for name, c := range map[string]struct {
		source    string
		mostTurns int
	}{
		"an echo in every zone": {`subscribe("ping", function() turn() publish("ping") end)`, zones * most},
		"an echo that changes its topic": {`subscribe("ping", function() turn() publish("pong") end)
			subscribe("pong", function() turn() pcall(publish, "ping") end)`, zones * most},
		"an echo from tasks":    {`subscribe("ping", function() turn() task(function() wait(0.1) publish("ping") end) end)`, zones * most},
		"posts that branch":     {`on("post", function(p) turn() times(32, function() post(p.uid, "ping") end) end)`, most},
		"posts that catch it":   {`on("post", function(p) turn() times(32, function() pcall(post, p.uid, "ping") end) end)`, 20 * most},
		"posts from many tasks": {`on("post", function(p) turn() times(8, function() task(function() post(p.uid, "ping") end) end) end)`, 20 * most},
		"posts and publications in turn": {`on("post", function(p) turn() publish("ping", p.uid) end)
			subscribe("ping", function(uid) if zone.name == "a" or zone.name == "c" then post(uid, "ping") end end)`, 2 * 2 * most},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := chainFixture(t, prelude+c.source)
			turns := 0
			f.cfg.Print = func(_, _, _ string) { turns++ }
			g := f.connect()
			ana := g.join("ana")
			f.RunUntilIdle()
			ana.send("go", "")
			f.Advance(5 * time.Second)
			if turns < smallLimit || turns > c.mostTurns {
				t.Errorf("its handlers ran %d times", turns)
			}
			before, posts := turns, f.newestPost(ana)
			if f.Advance(2 * chainMemory); turns != before {
				t.Errorf("its handlers went on, from %d turns to %d", before, turns)
			}
			f.chains.grow(chainPart{chain: 1}, f.Now()) // as any other chain would, which sweeps
			g.join("ana")
			if f.Advance(time.Second); f.newestPost(ana) != posts {
				t.Error("a login revived it")
			}
		})
	}
}

func (f *fixture) newestPost(c *client) (id uint64) {
	for _, post := range must(f.lease.Posts(f.t.Context(), c.character, 0, 0)) {
		id = post.ID
	}
	return id
}

const prizes = `
event "go" { run = function(player) publish("payout", player.uid) end }
subscribe("payout", function(uid)
  if zone.name == "a" then task(function() for _ = 1, 3 do for _ = 1, 150 do post(uid, "prize") end db.query("SELECT 1") end end) end
end)
subscribe("news", function() zone:add("news", 1) end)
on("post", function(player, topic)
  zone:add("prizes", 1)
  publish("news")
  if zone:get("greedy") then publish("news") end
end)`

func TestAHandlerIsNotCutShortAndEachOfItsPostsMayBeAnswered(t *testing.T) {
	f, mistakes := chainFixture(t, prizes)
	ana := f.connect().join("ana")
	f.RunUntilIdle()
	ana.send("go", "")
	f.Advance(time.Second)
	if got := [2]int{f.number("a", "prizes"), f.number("copy7", "news")}; got != [2]int{450, 450} || len(*mistakes) > 0 {
		t.Errorf("%v prizes and news, with %v", got, *mistakes)
	}
}

func TestPostsThatAFullChainRefusedGoOnAfterAReload(t *testing.T) {
	f, mistakes := chainFixture(t, prizes+` on("start", function() zone:set("greedy", true) end)`)
	ana := f.connect().join("ana")
	f.RunUntilIdle()
	ana.send("go", "")
	f.Advance(time.Second)
	if len(*mistakes) == 0 || !strings.Contains((*mistakes)[0], "has 200 p") || f.number("a", "prizes")+len(*mistakes) != 450 {
		t.Fatalf("%d prizes, with %d errors: %.300v", f.number("a", "prizes"), len(*mistakes), *mistakes)
	}
	for range 5 { // each lets 100 through
		if err := f.Reload(t.Context(), f.cfg.World); err != nil {
			t.Fatal(err)
		}
		ana.gateway.join("ana")
		f.Advance(time.Second)
	}
	if got := f.number("a", "prizes"); got != 450 {
		t.Errorf("%d prizes", got)
	}
}

func TestPostsThatTheFirstReleaseRefusedToPassOnAreFreed(t *testing.T) {
	f, mistakes := chainFixture(t, prizes+` on("start", function() zone:set("greedy", true) end)`)
	ana := must(f.db.EnsureCharacter(t.Context(), "ana"))
	z := must(f.lease.LoadZone(t.Context(), "elsewhere"))
	commit := &store.Commit{Zone: z.Name, Epoch: z.Epoch, Number: 1}
	for count := range 39 { // all that it could store
		commit.Posts = append(commit.Posts, store.Post{To: ana, Topic: "prize", Chain: count})
	}
	if err := f.lease.Commit(t.Context(), commit); err != nil {
		t.Fatal(err)
	}
	f.connect().join("ana")
	f.Advance(time.Second)
	if got := f.number("a", "prizes"); got != 39 || len(*mistakes) > 0 {
		t.Errorf("%d prizes, with %v", got, *mistakes)
	}
}

func TestAChainThatHasRoomIsForgotten(t *testing.T) {
	c, now := chainSizes{maxPublications: 2, sizes: map[chainPart]chainSize{}}, time.Unix(1e9, 0)
	for chain := range uint32(1000) {
		c.grow(chainPart{chain: chain}, now.Add(time.Duration(chain)*time.Second))
	}
	if len(c.sizes) > 25 {
		t.Errorf("%d chains are remembered", len(c.sizes))
	}
}
