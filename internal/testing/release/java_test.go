//go:build unix

package release_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// newer has what the first release lacked: walls that change, pushes, roots, and
// an instance whose goats walk more than a feed's budget carries.
const newer = `
on("start", function()
  if zone.name == "east" then zone:block(5, 2) end
  if zone.name == "cave" then for _ = 1, 200 do zone:spawn("goat", math.random(2, 18), math.random(2, 18)) end end
end)
npc "goat" { speed = 4, behave = function(self)
  while not zone:get("herded") do self:walk_to(math.random(2, 18), math.random(2, 18)) end
  self:walk_to(5, 5)
  while true do wait(60) end
end }
event "trap" { run = function(player) zone:block(5, 2, false) player:push(6.5, 2.5, 0.2) player:root(60) end }
event "release" { run = function(player) zone:block(7, 2) player:root(0) end }
event "cave" { run = function(player) player:travel("cave") end }
event "herd" { run = function() zone:set("herded", true) end }
event "back" { run = function(player) player:travel_back() end }`

const cave = `<map orientation="orthogonal" width="20" height="20" tilewidth="16" tileheight="16">
  <properties><property name="ss_instance" value="temporary"/></properties>
</map>`

func TestAReleasesJavaClientPlays(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		const jdk = "install a JDK, version 17 or later"
		javac, java := testtool.Need(t, "javac", jdk), testtool.Need(t, "java", jdk)
		// The release's packages are copied without module-info.java, with which javac would refuse a source path.
		sdk, classes := t.TempDir(), t.TempDir()
		noError(t, os.CopyFS(filepath.Join(sdk, "superserver"), os.DirFS(filepath.Join(r.dir, "sdk/java/src/main/java/superserver"))))
		_, err := run(".", javac, "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-sourcepath", sdk, "-d", classes, "testdata/Play.java", "testdata/Newer.java")
		noError(t, err)
		prints := func(program string, s *proctest.Server, want string) {
			t.Helper()
			s.Start()
			got := succeeds(t, proctest.Command{Program: java, Args: []string{"-XX:TieredStopAtLevel=1", "-cp", classes, program, s.URL(), s.CAFile()}})
			if got != want {
				t.Errorf("%s printed:\n%s\nwant:\n%s", program, got, want)
			}
			s.Stop()
		}

		s, _ := newServer(t)
		prints("Play", s, `in east
walked to 3.5 2.5
ana says hello
cast spark
reply {"text":"hi"}
notice {"text":"hi"}
rejected as poor: no gold
asked Where to? [Nowhere, West]
in west
`)

		files := contents(t, "testdata/world")
		files["newer.lua"], files["zones/cave.tmx"] = newer, cave
		prints("Newer", proctest.NewServer(t, "--world", proctest.World(t, files), "--feed-budget", "8"), `into a new wall: blocked
into the open door: true
in cave#.
every goat is home
in east
walked to 3.5
sessions: 1
`)
	})
}
