package tiled

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const pngMark = "\x89PNG\r\n\x1a\n"

// artWorld has a map at zones/m.tmx or .tmj, and images that differ by their names.
func artWorld(files map[string]string) fstest.MapFS {
	world := fstest.MapFS{}
	for _, name := range []string{"sheet", "tree", "tree2"} {
		world["art/"+name+".png"] = &fstest.MapFile{Data: []byte(pngMark + name)}
	}
	for name, content := range files {
		world[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return world
}

func gidsOf(t *testing.T, l Layer) []uint32 {
	gids := make([]uint32, l.Width*l.Height)
	r, err := zlib.NewReader(bytes.NewReader(l.Data))
	if err == nil {
		err = binary.Read(r, binary.LittleEndian, gids)
	}
	if err != nil {
		t.Fatal(err)
	}
	return gids
}

func TestArtHasWhatIsVisibleAndNothingElse(t *testing.T) {
	world := artWorld(map[string]string{
		"zones/m.tmx": strings.Replace(tmx(`<properties><property name="secret" value="secret"/></properties>
<tileset firstgid="1" source="../art/sheet.tsx"/>
<tileset firstgid="100" name="secret" tilewidth="20" tileheight="30" columns="0">
 <tile id="0" x="1" y="2" width="3" height="4"><image source="../art/tree.png"/><animation><frame tileid="7" duration="50"/></animation></tile>
 <tile id="3"><image source="secret.png"/></tile><tile id="7"><image source="..\art\tree2.png"/></tile></tileset>
<tileset firstgid="200" source="secret.tsx"/>
<layer name="ground" width="4" height="2"><data encoding="csv">1,2147483650,0,0,0,0,0,3</data></layer>
<layer name="secret" visible="0" width="4" height="2"><data encoding="csv">200,0,0,0,0,0,0,0</data></layer>
<layer name="empty secret" width="4" height="2"><data encoding="csv">0,0,0,0,0,0,0,0</data></layer>
<group visible="0"><layer name="secret" width="4" height="2"><data encoding="csv">200,0,0,0,0,0,0,0</data></layer></group>
<group opacity="0.5" offsetx="15"><layer name="trees" opacity="0.5" offsetx="1" offsety="-2" width="4" height="2">
 <properties><property name="secret" value="secret"/></properties><data encoding="csv">0,0,0,0,0,100,0,0</data></layer></group>
<objectgroup name="secret"><object id="1" name="secret" type="place" gid="103" x="5" y="5"/></objectgroup>`), "<map", `<map backgroundcolor="#80AABBCC"`, 1),
		"art/sheet.tsx": `<tileset name="secret" tilewidth="10" tileheight="10" columns="2" margin="1" spacing="2"><tileoffset x="3" y="-4"/>
<image source="sheet.png" trans="ff00ff"/><tile id="0" type="secret"><properties><property name="secret" value="secret"/></properties></tile>
<tile id="1"><animation><frame tileid="1" duration="100"/><frame tileid="4" duration="200"/></animation></tile></tileset>`,

		"zones/m.tmj": `{"width":4, "height":2, "tilewidth":10, "tileheight":10, "type":"map", "backgroundcolor":"#80aabbcc", "tilesets":[
{"firstgid":1, "source":"../art/sheet.tsj"}, {"firstgid":100, "tilewidth":20, "tileheight":30, "columns":0, "tiles":[
 {"id":0, "x":1, "y":2, "width":3, "height":4, "image":"../art/tree.png", "animation":[{"tileid":7, "duration":50}]}, {"id":7, "image":"../art/tree2.png"}]}],
"layers":[{"type":"tilelayer", "name":"ground", "visible":true, "opacity":1, "width":4, "height":2, "data":[1,2147483650,0,0,0,0,0,3]},
{"type":"tilelayer", "name":"secret", "visible":false, "width":4, "height":2, "data":[1,0,0,0,0,0,0,0]},
{"type":"group", "opacity":0.5, "offsetx":15, "layers":[
 {"type":"tilelayer", "name":"trees", "opacity":0.5, "offsetx":1, "offsety":-2, "width":4, "height":2, "data":[0,0,0,0,0,100,0,0]}]}]}`,
		"art/sheet.tsj": `{"type":"tileset", "tilewidth":10, "tileheight":10, "columns":2, "margin":1, "spacing":2, "tileoffset":{"x":3, "y":-4},
"image":"sheet.png", "transparentcolor":"#ff00ff", "tiles":[{"id":1, "animation":[{"tileid":1, "duration":100}, {"tileid":4, "duration":200}]}]}`,
	})
	for _, name := range []string{"m.tmx", "m.tmj"} {
		art, err := ParseArt(world, "zones/"+name, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := [][]uint32{gidsOf(t, art.Layers[0]), gidsOf(t, art.Layers[1])}; !reflect.DeepEqual(got, [][]uint32{{1, 1<<31 | 2, 0, 0, 0, 0, 0, 3}, {100}}) {
			t.Errorf("%s has the gids %v", name, got)
		}
		art.Layers[0].Data, art.Layers[1].Data = nil, nil
		encoded, _ := json.Marshal(art)
		got := string(encoded)
		for file, image := range art.Images {
			got = strings.ReplaceAll(got, "./"+name+"/"+file, strings.TrimPrefix(string(image), pngMark))
		}
		want := `{"min_x":0,"min_y":0,"width":4,"height":2,"tile_width":10,"tile_height":10,"background":"#aabbcc80","layers":[` +
			`{"name":"ground","opacity":1,"offset_x":0,"offset_y":0,"x":0,"y":0,"width":4,"height":2,"data":null},` +
			`{"name":"trees","opacity":0.25,"offset_x":16,"offset_y":-2,"x":1,"y":1,"width":1,"height":1,"data":null}],"tilesets":[` +
			`{"first_gid":1,"tile_width":10,"tile_height":10,"columns":2,"margin":1,"spacing":2,"offset_x":3,"offset_y":-4,"image":"sheet",` +
			`"transparent":"#ff00ff","tiles":[{"id":1,"animation":[{"id":1,"ms":100},{"id":4,"ms":200}]}]},` +
			`{"first_gid":100,"tile_width":20,"tile_height":30,"columns":0,"margin":0,"spacing":0,"offset_x":0,"offset_y":0,"tiles":[` +
			`{"id":0,"image":"tree","x":1,"y":2,"width":3,"height":4,"animation":[{"id":7,"ms":50}]},{"id":7,"image":"tree2"}]}]}`
		if got != want || len(art.Images) != 3 {
			t.Errorf("%s has %d images and\n%s, want\n%s", name, len(art.Images), got, want)
		}
	}
}

func TestAnInfiniteMapsChunksBecomeOneBox(t *testing.T) {
	art, err := ParseArt(artWorld(map[string]string{"m.tmx": infinite(tmx(`<tileset firstgid="1"><image source="art/sheet.png"/></tileset>
<layer><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">0,1</chunk><chunk x="0" y="0" width="1" height="1">2</chunk></data></layer>`))}), "m.tmx", nil)
	if err != nil {
		t.Fatal(err)
	}
	if l := art.Layers[0]; art.MinX != -1 || l.X != -1 || l.Y != -1 || l.Width != 2 || !slices.Equal(gidsOf(t, l), []uint32{1, 0, 0, 2}) {
		t.Errorf("%+v holds %v", l, gidsOf(t, l))
	}
}

func TestArtThatCannotBeServedIsNamedAndTheMapStillLoads(t *testing.T) {
	const layer = `<layer name="l" width="4" height="2"><data encoding="csv">1,0,0,0,0,0,0,0</data></layer>`
	sheet := func(source string) string { return `<tileset firstgid="1"><image source="` + source + `"/></tileset>` }
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	var far strings.Builder
	for _, at := range []int{0, 4000} {
		fmt.Fprintf(&far, `<chunk x="%d" y="%[1]d" width="1" height="1">1</chunk>`, at)
	}
	world := artWorld(map[string]string{
		"art/page.png": "<html><script>alert(1)</script>", "art/a.svg": `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>`,
		"rules.lua": "print(1)", "art/huge.png": pngMark + strings.Repeat("x", maxArtBytes), "art/bad.tsx": "<tileset",
	})
	maps.Copy(world, fstest.MapFS{
		"art/out.png": link("../../sheet.png"), "art/root.png": link("/sheet.png"), "away": link(".."), "art/loop.png": link("loop.png"),
		"art/pipe.png": {Mode: fs.ModeNamedPipe}, "art/pipe.tsx": {Mode: fs.ModeNamedPipe}, "alias": link("art"), "art/in.png": link("../alias/sheet.png"),
	})
	for body, want := range map[string]string{
		sheet("art/in.png") + layer:     "",
		sheet("art/none.png") + layer:   `m.tmx:2: image "art/none.png" cannot be used: there is no such file`,
		sheet("../sheet.png") + layer:   "outside the world",
		sheet("/art/sheet.png") + layer: "outside the world",
		sheet(`C:\sheet.png`) + layer:   "outside the world",
		sheet("art/out.png") + layer:    "outside the world",
		sheet("art/root.png") + layer:   "outside the world",
		sheet("away/sheet.png") + layer: "outside the world",
		sheet("art/loop.png") + layer:   "outside the world",
		sheet("art/pipe.png") + layer:   "not an ordinary file",
		sheet("art/page.png") + layer:   "not a PNG",
		sheet("art/a.svg") + layer:      "not a PNG",
		sheet("rules.lua") + layer:      "not a PNG",
		sheet("art/huge.png") + layer:   "more than 16 MiB",

		`<tileset firstgid="1" source="../t.tsx"/>` + layer:     "missing or outside the world",
		`<tileset firstgid="1" source="art/bad.tsx"/>` + layer:  "art/bad.tsx:1: the XML is damaged",
		`<tileset firstgid="1" source="art/pipe.tsx"/>` + layer: "not an ordinary file",
		`<tileset firstgid="1" name="t"/>` + layer:              `tile 0 of tileset "t" has no image file`,
		layer:                                   "belongs to no tileset",
		strings.Replace(layer, "1,0", "x,0", 1): `layer "l" cannot be read`,
		strings.Repeat(layer, maxArtLayers+1):   "more than 256 visible tile layers",
		strings.Repeat(`<layer><data encoding="csv">`+far.String()+`</data></layer>`, 2): "cover more than",
	} {
		world["m.tmx"] = &fstest.MapFile{Data: []byte(tmx(body))}
		if _, err := Parse(world, "m.tmx", nil); err != nil {
			t.Errorf("%.200s does not load: %v", body, err)
		}
		if _, err := ParseArt(world, "m.tmx", nil); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %q", body, err, want)
		}
	}
}
