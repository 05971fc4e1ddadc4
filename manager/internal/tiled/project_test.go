package tiled

import (
	"fmt"
	"strings"
	"testing"
)

const project = `{"folders":["."], "propertyTypes":[
{"name":"Mood", "type":"enum", "storageType":"string", "values":["calm", "wild"]},
{"name":"npc", "type":"class", "useAs":["object", "tile"], "members":[
 {"name":"hp", "type":"int", "value":10}, {"name":"kind", "type":"string", "value":""}, {"name":"home", "type":"object", "value":0},
 {"name":"mood", "type":"string", "propertyType":"Mood", "value":"calm"}, {"name":"loot", "type":"class", "propertyType":"Loot", "value":{"gold":5}}]},
{"name":"Loot", "type":"class", "useAs":["property"], "members":[{"name":"gold", "type":"int", "value":1}, {"name":"rare", "type":"bool", "value":false}]},
{"name":"place", "type":"class", "useAs":["layer"], "members":[{"name":"depth", "type":"int", "value":1}]},
{"name":"area", "type":"class", "members":[{"name":"self", "type":"list", "value":[{"type":"class", "propertytype":"area", "value":{}}]}]},
{"name":"Rock", "type":"class", "useAs":["tile"], "members":[{"name":"collides", "type":"bool", "value":true}]},
{"name":"Town", "type":"class", "useAs":["map"], "members":[{"name":"start", "type":"bool", "value":true}]}]}`

func TestAClassGivesItsDefaultsToWhatDoesNotSetThem(t *testing.T) {
	for _, c := range [][2]string{
		{objects(`<object type="NPC"/>`), "map[hp:10 kind: loot:map[gold:5 rare:false] mood:calm]"},
		{tmx(`<tileset firstgid="1"><tile id="0" type="npc">` + property("hp", "tile") + `</tile></tileset><objectgroup><object gid="1" y="10">` +
			property("Kind", "wolf") + `</object></objectgroup>`), "map[Kind:wolf hp:tile loot:map[gold:5 rare:false] mood:calm]"},
		{objects(`<object type="spawn"><properties><property name="gift" type="class" propertytype="Loot">` + property("rare", "very") +
			`</property></properties></object>`), "map[gift:map[gold:1 rare:very]]"},
		{tmj(`{"type":"objectgroup", "objects":[{"type":"spawn", "properties":[{"name":"gift", "type":"class", "propertytype":"Loot", "value":{"gold":9}}]}]}`),
			"map[gift:map[gold:9 rare:false]]"},
		{objects(`<object type="place"/>`), "map[]"},
		{objects(`<object type="area"/>`), "map[self:[map[]]]"},
	} {
		for _, saved := range []string{
			project, "\uFEFF" + strings.ReplaceAll(project, "\n", "\r\n"), strings.Replace(project, `"npc", "type":"class"`, `"npc ", "type":" Class"`, 1),
		} {
			if got := fmt.Sprint(mustParse(t, c[0], "p.tiled-project", saved).Objects[0].Properties); got != c[1] {
				t.Errorf("got %s, want %s", got, c[1])
			}
		}
	}
}

func TestMapsAndTilesTakeDefaultsToo(t *testing.T) {
	m := mustParse(t, strings.Replace(tmx(`<tileset firstgid="1"><tile id="0" class="Rock"/><tile id="1" type="Rock">`+property("collides", "false")+`</tile></tileset>`+
		tiles(`name="a"`, "1,2,0,0,0,0,0,0")), "<map", `<map class="Town"`, 1), "p.tiled-project", project)
	if expectWalls(t, m, "#... ...."); m.Properties["start"] != true {
		t.Error(m.Properties)
	}
}

func TestABadDefaultIsReportedAtItsLineInTheProject(t *testing.T) {
	if _, err := parse(tmx(""), "p.tiled-project", strings.Replace(project, "10", `"ten"`, 1)); err == nil || !strings.HasPrefix(err.Error(), `p.tiled-project:4: property "hp"`) {
		t.Error(err)
	}
}

func TestATypeThatIsNeitherClassNorEnumIsReported(t *testing.T) {
	_, err := parse(tmx(""), "p.tiled-project", strings.Replace(project, `"type":"class"`, `"type":"klass"`, 1))
	if err == nil || !strings.HasPrefix(err.Error(), `p.tiled-project:3: the type of "npc" is "klass"`) {
		t.Error(err)
	}
}
