package tiled

import (
	"fmt"
	"strings"
	"testing"
)

func tiles(attrs, csv string) string {
	return `<layer ` + attrs + ` width="4" height="2"><data encoding="csv">` + csv + `</data></layer>`
}

func property(name, value string) string {
	return fmt.Sprintf(`<properties><property name=%q value='%s'/></properties>`, name, value)
}

// In solids, tile 1 is plain, 2 collides, and 3 has a shape.
const solids = `<tileset firstgid="1" tilewidth="10" tileheight="10">
<tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
<tile id="2"><objectgroup><object width="10" height="10"/></objectgroup></tile></tileset>`

var everySource = tmx(solids + tiles(`name="Ground"`, "2,3,1,1,1,1,1,1") +
	`<group name="Up">` + tiles(`name="Trees" class="Wood"`, "0,0,0,0,2,3,1,0") + `</group>` + tiles(`name="Collision"`, "0,0,1,0,0,0,0,0") +
	`<objectgroup name="more walls"><object x="20" width="20" height="10"/></objectgroup>`)

func with(text, body string) string { return strings.Replace(text, "</map>", body+"</map>", 1) }

// expectWalls checks a map's walls, and a part of each of its warnings.
func expectWalls(t *testing.T, m *Map, want string, warnings ...string) {
	t.Helper()
	ok := picture(m) == "0,0 "+want && m.WallTiles == strings.Count(want, "#") && len(m.Warnings) == len(warnings)
	for i := 0; ok && i < len(warnings); i++ {
		ok = strings.Contains(m.Warnings[i].Error(), warnings[i])
	}
	if !ok {
		t.Errorf("got %s (%d) %v, want %s %q", picture(m), m.WallTiles, m.Warnings, want, warnings)
	}
}

func TestALayerIsWallsByAWordOfItsNameOrClassOrItsGroups(t *testing.T) {
	for name, want := range map[string]bool{
		"collision": true, "COLLISIONS": true, "cOLLides": true, "walls-collisions": true, "Outer_Walls2": true, "CollisionLayer": true, "NPCWalls": true,
		"wallsconces": false, "firewalls": false, "NoCollision": false, "walls (no collision)": false, "ground": false,
	} {
		for _, body := range []string{
			tiles(`name="`+name+`" visible="0"`, "0,9,0,0,0,0,0,0"),
			tiles(`name="a" class="`+name+`"`, "0,9,0,0,0,0,0,0"),
			`<group name="` + name + `"><group offsetx="10">` + tiles(`name="a"`, "9,0,0,0,0,0,0,0") + `</group></group>`,
			`<objectgroup name="` + name + `" offsetx="10" visible="0"><object width="10" height="10"/></objectgroup>`,
		} {
			if got := mustParse(t, tmx(body)).Walls.Wall(1, 0); got != want {
				t.Errorf("%s: a wall is %v", body, got)
			}
		}
	}
}

func TestWithoutAWallsLayerEverySourceCountsAndIsNamed(t *testing.T) {
	m := mustParse(t, everySource)
	expectWalls(t, m, "#### ##..")
	const want = `[{collides in "Ground" 1} {shapes in "Ground" 1} {collides in "Trees" 1} {shapes in "Trees" 1} {layer "Collision" 1} {layer "more walls" 2}]`
	if got := fmt.Sprint(m.WallSources); got != want {
		t.Error(got)
	}
}

func TestAWallsLayerIsTheOnlySourceWhateverElseTheMapHas(t *testing.T) {
	painted := tiles(`name="walls"`, "0,0,0,0,0,0,0,3")
	expectWalls(t, mustParse(t, with(everySource, painted)), ".... ...#",
		`collides in "Ground" is not used`, `shapes in "Ground"`, `"Trees"`, `"Trees"`, `layer "Collision"`, `layer "more walls"`)
	broken := `<tileset firstgid="20" source="bad.tsx"/><tileset firstgid="30" source="absent.tsx"/>` + tiles(`name="a"`, "20,x") +
		`<objectgroup name="collision"><object x="?" width="1"/><object type="tree" template="absent.tx"/></objectgroup>`
	expectWalls(t, mustParse(t, tmx(solids+broken+painted), "bad.tsx", "<"), ".... ...#")
}

func TestTheMapsPropertyNamesTheSources(t *testing.T) {
	for value, want := range map[string]string{
		"":                               "#### ##..",
		"None":                           ".... ....",
		"collides":                       "#... #...",
		"SHAPES":                         ".#.. .#..",
		" collision ;shapes in ground, ": ".##. ....",
		`collides in "Trees", layer "more walls"`: "..## #...",
		"wood": ".... ###.",
		"up":   ".... ###.",
	} {
		expectWalls(t, mustParse(t, with(everySource, property("SS_Walls", value))), want)
	}
	expectWalls(t, mustParse(t, with(everySource, tiles(`name="walls"`, "0,0,0,0,0,0,0,1")+property("ss_walls", "walls, collision"))), "..#. ...#")
	for body, want := range map[string]string{
		property("ss_walls", "Colision"):                                                `did you mean "Collision"?`,
		property("ss_walls", "none, shapes"):                                            "none beside other sources",
		`<properties><property name="ss_walls" type="bool" value="true"/></properties>`: "must be a string",
		property("ss_walls", "bad") + tiles(`name="bad"`, "1"):                          `layer "bad" cannot be read`,
	} {
		if _, err := parse(with(everySource, body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestAFaultInCollisionDataIsAWarningAndTheRestIsUsed(t *testing.T) {
	const good = `<objectgroup name="collision"><object width="10" height="10"/></objectgroup>`
	for body, warning := range map[string]string{
		`<tileset firstgid="1" source="bad.tsx"/>` + tiles(`name="a"`, "1,1,1,1,1,1,1,1"):    "bad.tsx:1: some walls may be missing: the XML is damaged",
		`<tileset firstgid="1" source="absent.tsx"/>` + tiles(`name="a"`, "1,1,1,1,1,1,1,1"): `"absent.tsx" is absent`,
		tiles(`name="collides"`, "x"):                                                "cannot be read",
		tiles(`name="collides"`, "1,1,1,1,1,1,1,1"):                                  "would block every tile",
		`<objectgroup name="walls"><object width="1e300" height="1"/></objectgroup>`: "reaches more than",
		`<objectgroup name="walls"><object type="a" template="a.tx"/></objectgroup>`: `"a.tx" is missing`,
	} {
		expectWalls(t, mustParse(t, tmx(body+good), "bad.tsx", "<"), "#... ....", warning)
	}
}

func TestAShapeBlocksTheCentresThatItCoversOrElseTheTilesThatItCrosses(t *testing.T) {
	for object, want := range map[string]string{
		`x="4" y="4" width="20" height="10">`:                              "##.. ....",
		`x="5" y="5" width="10" height="10">`:                              "#... ....",
		`x="10" y="10" width="20" height="2">`:                             ".... .##.",
		`x="8" y="9" width="4" height="2">`:                                "##.. ##..",
		`x="10" width="20" height="10" rotation="90">`:                     "#... #...",
		`y="-10" width="40" height="30"><ellipse/>`:                        "#### .##.",
		`x="11" y="1" width="2" height="2"><ellipse/>`:                     ".#.. ....",
		`y="-16" width="40" height="32"><capsule/>`:                        "#### .##.",
		`><polygon points="0,0 40,0 0,20"/>`:                               "###. #...",
		`><polygon points="0,0 40,0 40,20 30,20 30,10 10,10 10,20 0,20"/>`: "#### #..#",
		`><polyline points="0,0 20,20"/>`:                                  "#... .#..",
		`><polyline points="5,5 35,5 35,15"/>`:                             "#### ...#",
		`x="10" y="10"><polyline points="0,0 20,0"/>`:                      ".... .##.",
		`x="10" height="20">`:                                              ".#.. .#..",
		`x="-20" width="21" height="20">`:                                  ".... ....",
		`x="-9999990" width="9999999" height="10">`:                        "#... ....",
		`x="5" y="5"><point/>`:                                             ".... ....",
		`x="5" y="5">`:                                                     ".... ....",
		`width="20" height="20"><text>note</text>`:                         ".... ....",
		`type="area" width="20" height="20">`:                              ".... ....",
		`gid="1" x="10" y="10" width="20" height="10">`:                    ".##. ....",
		`template="fence.tx" x="20">`:                                      "..## ....",
	} {
		m := mustParse(t, tmx(`<objectgroup name="collision"><object `+object+`</object></objectgroup>`),
			"fence.tx", `<template><object><polyline points="0,5 20,5"/></object></template>`)
		if got := picture(m); got != "0,0 "+want || len(m.Warnings) > 0 {
			t.Errorf("%s: got %s %v, want %s", object, got, m.Warnings, want)
		}
	}
}

func TestATilesThinShapeStaysInItsTile(t *testing.T) {
	for _, shape := range []string{
		`x="-0.3" y="-0.2" width="10.6" height="3">`, `y="10"><polyline points="0,0 10,0"/>`, `x="10"><polyline points="0,0 0,10"/>`,
	} {
		for _, gid := range []uint32{1, 1 | flippedAcross | flippedDown, 1 | flippedDiagonally} {
			expectWalls(t, mustParse(t, tmx(`<tileset firstgid="1"><tile id="0"><objectgroup><object `+shape+`</object></objectgroup></tile></tileset>`+
				tiles(`name="a"`, fmt.Sprintf("0,%d,0,0,0,0,0,0", gid)))), ".#.. ....")
		}
	}
}

func TestObjectsBlockByTheirTilesAndTheirOwnProperty(t *testing.T) {
	const tree = `<tileset firstgid="10" tilewidth="10" tileheight="20"><tile id="0"><objectgroup><object y="10" width="10" height="10"/></objectgroup></tile></tileset>`
	for body, want := range map[string]string{
		`><object gid="2" type="crate" x="10" y="10"/>`:                               ".#.. ....",
		`><object gid="2" y="10">` + property("collides", "false") + `</object>`:      ".... ....",
		`><object width="9" height="9">` + property("collides", "true") + `</object>`: "#... ....",
		`><object gid="2" type="npc" y="10"/>`:                                        ".... ....",
		`><object gid="10" y="20"/>`:                                                  ".... #...",
		`name="collision"><object gid="10" y="20"/>`:                                  ".... #...",
		`><object template="t.tx" x="30" y="10"/>`:                                    "...# ....",
	} {
		expectWalls(t, mustParse(t, tmx(solids+tree+`<objectgroup `+body+`</objectgroup>`), "t.tsx", solids,
			"t.tx", `<template><tileset firstgid="50" source="t.tsx"/><object gid="52"/></template>`), want)
	}
}

func TestCollisionDataIsReadFromJSONOfEveryAge(t *testing.T) {
	const shape = `"objectgroup":{"type":"objectgroup", "objects":[{"x":0, "y":0, "width":10, "height":10, "ellipse":true}]}`
	for _, tileset := range []string{
		`"tiles":[{"id":1, "properties":[{"name":"collides", "type":"bool", "value":true}]}, {"id":2, ` + shape + `},
			{"id":0, "properties":[{"name":"collides", "type":"bool", "value":false}], "objectgroup":{"objects":[]}}]`,
		`"tileproperties":{"0":{"collides":false}, "1":{"collides":true}}, "tilepropertytypes":{"1":{"collides":"bool"}}, "tiles":{"2":{` + shape + `}}`,
		`"tileproperties":{"1":{"collides":"true"}}, "tiles":{"2":{` + shape + `}}`,
		`"source":"t.tsx"`,
	} {
		text := tmj(`{"type":"tilelayer", "name":"a", "width":4, "height":2, "data":[1,2,2147483651,0,0,0,0,0]},
			{"type":"objectgroup", "class":"Collision", "objects":[{"x":0, "y":15, "polyline":[{"x":0, "y":0}, {"x":20, "y":0}]}, {"width":9, "height":9, "text":{"text":"a"}}]}`)
		expectWalls(t, mustParse(t, `{"tilesets":[{"firstgid":1, `+tileset+`}],`+text[1:], "t.tsx", solids), ".##. ##..")
	}
}

func TestAnInfiniteMapTakesWallsAtNegativePositions(t *testing.T) {
	m := mustParse(t, infinite(tmx(solids+`<layer name="a"><data encoding="csv"><chunk x="-4" y="-2" width="4" height="1">2,1,3,1</chunk></data></layer>
		<objectgroup name="walls"><object x="-10" y="-20" width="90" height="90"/></objectgroup>`)))
	if got := picture(m); got != "-4,-2 #.##" {
		t.Error(got)
	}
}

func TestTheWorkOnWallsHasALimit(t *testing.T) {
	zigzag := `<object><polygon points="` + strings.Repeat("0,-9000000 0,-8999999 ", 1<<14) + `0,9000000"/></object>`
	text := tmx(`<objectgroup name="collision"><object width="9" height="9"/>` + zigzag + `</objectgroup><objectgroup><object type="spawn"/></objectgroup>`)
	expectWalls(t, mustParse(t, text), "#... ....", "steps to work out", "nearest free tile")
}

func BenchmarkTheLargestMapWithAShapeOnMostTiles(b *testing.B) {
	row := strings.Repeat("\x03\x00\x00\x00\x02\x00\x00\x00\x03\x00\x00\x80\x01\x00\x00\x00", 1024)
	text := strings.NewReplacer(`"4"`, `"4096"`, `"2"><data`, `"4096"><data`, `"2" tilew`, `"4096" tilew`).Replace(tmx(solids +
		`<layer name="a" width="4" height="2"><data encoding="base64" compression="zstd">` + pack("zstd", []byte(strings.Repeat(row, 4096))) + `</data></layer>`))
	for b.Loop() {
		if m, err := parse(text); err != nil || m.WallTiles != 3<<22 {
			b.Fatal(err)
		}
	}
}
