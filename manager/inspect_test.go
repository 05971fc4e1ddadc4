package manager_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/superserver/superserver/manager"
)

const rocksProject = `{"propertyTypes":[{"name":"Rock", "type":"class", "members":[{"name":"collides", "type":"bool", "value":true}]}]}`

// quarry is an isometric map of 4 by 2 tiles, whose one rock is a wall only by its class's default.
func quarry(project ...string) fstest.MapFS {
	files := fstest.MapFS{"zones/t.png": {Data: []byte("\x89PNG\r\n\x1a\n")}, "zones/quarry.tmx": {Data: []byte(
		`<map orientation="isometric" width="4" height="2" tilewidth="20" tileheight="10">
		<tileset firstgid="1"><image source="t.png"/><tile id="0" type="Rock"/></tileset>
		<layer name="Ground" width="4" height="2"><data encoding="csv">0,1,0,0,0,0,0,0</data></layer>
		<objectgroup><object type="spawn" x="5" y="5"/><object type="area" x="20" width="10" height="10"/>
		<object type="portal" x="30" y="10" width="900000" height="10"><properties><property name="zone" value="quarry"/></properties></object></objectgroup></map>`)}}
	for i := 0; i < len(project); i += 2 {
		files[project[i]] = &fstest.MapFile{Data: []byte(project[i+1])}
	}
	return files
}

func TestAProjectAnywhereInTheWorldGivesDefaultsAndABadOneOnlyWarns(t *testing.T) {
	const rock = `walls on 1 of 8 tiles: 1 from collides in "Ground"`
	for _, c := range []struct {
		files          fstest.MapFS
		walls, warning string
	}{
		{quarry(), "no walls", ""},
		{quarry("zz/Game.Tiled-Project", rocksProject), rock, ""},
		{quarry(".tiled-project", rocksProject), rock, ""},
		{quarry("a/old.tiled-project", "{}", "game.tiled-project", rocksProject), rock, "old.tiled-project:1: warning: not read"},
		{quarry("game.tiled-project", "{\n,"), "no walls", "game.tiled-project:2: warning: the JSON is damaged"},
	} {
		findings, maps, err := manager.Inspect(t.Context(), c.files, manager.CheckConfig{})
		if err != nil {
			t.Fatal(err)
		}
		if got := maps[0].In("w"); got != filepath.FromSlash("w/zones/quarry.tmx: ")+c.walls {
			t.Errorf("got %s, want %s", got, c.walls)
		}
		if len(findings) != min(len(c.warning), 1) || c.warning != "" && !strings.Contains(findings[0].In("w"), c.warning) {
			t.Errorf("got %v, want %q", findings, c.warning)
		}
	}
}

func TestAPictureShowsWallsAndObjectsWhereTheyAre(t *testing.T) {
	_, maps, err := manager.Inspect(t.Context(), quarry("game.tiled-project", rocksProject), manager.CheckConfig{})
	if err != nil {
		t.Fatal(err)
	}
	picture := maps[0].Picture()
	for at, want := range map[[2]int]string{
		{16, 16}: "00b040", {48, 16}: "444444", {64, 16}: "1e90ff", {80, 16}: "ffffff", {120, 32}: "e030e0", {16, 48}: "eeeeee",
	} {
		if r, g, b, _ := picture.At(at[0], at[1]).RGBA(); fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8) != want {
			t.Errorf("at %v: got %v, want %s", at, picture.At(at[0], at[1]), want)
		}
	}
}

func TestArtIsReadWithTheProjectThatMadeTheWalls(t *testing.T) {
	art := stuck(t, quarry("game.tiled-project", rocksProject)).Art("quarry.tmx")
	if art.Problem != "" || !strings.Contains(string(art.Map), `"isometric":true`) {
		t.Errorf("%s %s", art.Problem, art.Map)
	}
}

func TestAMapsClassOrItsOwnPropertiesMakeItRunAsInstances(t *testing.T) {
	const project = `{"propertyTypes":[
	{"name":"Dungeon", "type":"class", "useAs":["map"], "members":[
		{"name":"ss_instance", "type":"string", "value":"temporary"}, {"name":"ss_linger", "type":"float", "value":2.5}]},
	{"name":"Zone", "type":"class", "useAs":["map"], "members":[{"name":"ss_walls", "type":"string", "value":""},
		{"name":"ss_instance", "type":"string", "value":""}, {"name":"ss_linger", "type":"int", "value":2592000}]}]}`
	const runs = "; runs as %s instances, which end after %s s without players"
	for _, c := range []struct{ class, name, value, says, finding string }{
		{"Dungeon", "music", "drums", fmt.Sprintf(runs, "temporary", "2.5"), ""},
		{"Dungeon", "SS_Linger", "0", fmt.Sprintf(runs, "temporary", "0"), ""},
		{"Dungeon", "ss_linger", "", fmt.Sprintf(runs, "temporary", "60"), ""},
		{"Dungeon", "ss_instance", "None", "", ""},
		{"Zone", "music", "drums", "", ""},
		{"Zone", "ss_instance", "kept", fmt.Sprintf(runs, "kept", "2592000"), ""},
		{"", "ss_instance", "kept", fmt.Sprintf(runs, "kept", "60"), ""},
		{"", "ss_instances", "kept", "", `warning: the map property "ss_instances" means nothing to the server; did you mean "ss_instance"?`},
		{"", "ss_wall", "none", "", `did you mean "ss_walls"?`},
		{"", "ss_start", "true", "", `did you mean "start"?`},
		{"", "instance", "mine", "", ""},
		{"Zone", "ss_instance", "yes", "", `ss_instance must be the text "temporary", "kept" or "none", not "yes"`},
		{"Dungeon", "ss_linger", "1,5", "", "ss_linger must be a number of seconds"},
	} {
		crypt := fmt.Sprintf(`<map class=%q width="1" height="1" tilewidth="8" tileheight="8">
			<properties><property name=%q value=%q/></properties></map>`, c.class, c.name, c.value)
		findings, maps, err := manager.Inspect(t.Context(), quarry("game.tiled-project", project, "zones/crypt.tmx", crypt), manager.CheckConfig{})
		if err != nil {
			t.Fatal(err)
		}
		if _, says, _ := strings.Cut(maps[0].In("w"), ": no walls"); says != c.says {
			t.Errorf("%v: check says %q", c, says)
		}
		if len(findings) != min(len(c.finding), 1) || c.finding != "" && !strings.Contains(findings[0].In("w"), c.finding) {
			t.Errorf("%v: got %v", c, findings)
		}
	}
}
