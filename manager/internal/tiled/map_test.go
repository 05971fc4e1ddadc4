package tiled

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/superserver/superserver/internal/testing/testtool"
)

// tmx is a map of 4 by 2 tiles of 10 pixels, whose body begins on line 2.
func tmx(body string) string {
	return `<map orientation="orthogonal" width="4" height="2" tilewidth="10" tileheight="10">` + "\n" + body + `</map>`
}

func tmj(layers string) string {
	return `{"width":4, "height":2, "tilewidth":10, "tileheight":10, "type":"map",` + "\n" + `"layers":[` + layers + `]}`
}

func objects(body string) string { return tmx(`<objectgroup>` + body + `</objectgroup>`) }

func infinite(text string) string { return strings.Replace(text, "<map", `<map infinite="1"`, 1) }

// parse takes a map's text, then the names and texts of other files.
func parse(text string, others ...string) (*Map, error) {
	files := fstest.MapFS{"z.tmx": {Data: []byte(text)}}
	for i := 0; i < len(others); i += 2 {
		files[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	var project *Project
	if files["p.tiled-project"] != nil {
		var err error
		if project, err = ParseProject(files, "p.tiled-project"); err != nil {
			return nil, err
		}
	}
	return Parse(files, "z.tmx", project)
}

func mustParse(t *testing.T, text string, others ...string) *Map {
	t.Helper()
	m, err := parse(text, others...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func picture(m *Map) string {
	text := fmt.Appendf(nil, "%d,%d", m.MinX, m.MinY)
	for y := range m.Height {
		text = append(text, ' ')
		for x := range m.Width {
			if text = append(text, '.'); m.Walls.Wall(m.MinX+x, m.MinY+y) {
				text[len(text)-1] = '#'
			}
		}
	}
	return string(text)
}

func describe(m *Map) string {
	text := fmt.Sprintln(picture(m), m.Properties, m.Warnings)
	for _, o := range m.Objects {
		text += fmt.Sprintln(o.Class, o.Name, o.X, o.Y, o.shape.low, o.shape.high, o.Properties)
	}
	return text
}

const town = `0,0 ##...... ........ ........ .......# map[Start:true] []
spawn gate 1.5 1.5 {1 1} {2 2} map[]
npc Zoë 2.5 1.5 {2 1} {3 2} map[greeting:Good day.
Mind the well. home:well kind:guard level:7]
portal door 6 1.5 {5 1} {7 2} map[place:clearing zone:forest]
area well 4 2.5 {3 2} {5 3} map[]
area yard 2 3 {1 2} {3 4} map[]
`

func sample(t testing.TB) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range []string{"zones/town.tmx", "zones/town.tmj", "parts/door.tx", "parts/people.tsx"} {
		data, err := fs.ReadFile(os.DirFS("testdata"), name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(string(data), "\r\n", "\n"))}
	}
	return files
}

func TestAMapMeansTheSameHoweverItIsSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			s, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.Replace(s, "UTF-8", "UTF-16", 1))
			return s
		}
	}
	for how, save := range map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"class":        strings.NewReplacer(`type="area"`, `class="AREA"`, `"type":"area"`, `"class":"Area"`).Replace,
		"backslashes":  strings.NewReplacer(`../parts/`, `..\parts\`, `\/`, `\\`).Replace,
		"UTF-16":       utf16(unicode.LittleEndian),
		"UTF-16BE":     utf16(unicode.BigEndian),
	} {
		files := sample(t)
		for _, f := range files {
			f.Data = []byte(save(string(f.Data)))
		}
		files["zones/TOWN.JSON"] = files["zones/town.tmj"]
		for _, name := range []string{"zones/town.tmx", "zones/town.tmj", "zones/TOWN.JSON"} {
			m, err := Parse(files, name, nil)
			if err != nil {
				t.Fatalf("%s: %v", how, err)
			}
			if start, _ := m.Property("start"); describe(m) != town || start != true {
				t.Errorf("%s, %s:\n%s", how, name, describe(m))
			}
		}
	}
}

func TestTiledsOwnExportsAgree(t *testing.T) {
	tiled := testtool.Need(t, "tiled", "apt-get install tiled")
	dir := t.TempDir()
	if err := os.CopyFS(dir, sample(t)); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"--export-map", "json"}, {"--embed-tilesets", "--detach-templates", "--minimize", "--export-map", "json"}} {
		cmd := exec.Command(tiled, append(args, "town.tmx", "out.tmj")...)
		cmd.Dir = filepath.Join(dir, "zones")
		cmd.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+dir)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		m, err := Parse(os.DirFS(dir), "zones/out.tmj", nil)
		if err != nil {
			t.Fatal(err)
		}
		if describe(m) != town {
			t.Errorf("%v:\n%s", args, describe(m))
		}
	}
}

func TestWhatCannotBeUsedIsRefusedByName(t *testing.T) {
	layer := func(data string) string { return tmx(`<layer name="walls" width="4" height="2">` + data + `</layer>`) }
	for _, c := range [][2]string{
		{strings.Replace(tmx(""), "orthogonal", "staggered", 1), `1: the map is "staggered"`},
		{strings.Replace(tmx(""), "orthogonal", "hexagonal", 1), `1: the map is "hexagonal"`},
		{strings.Replace(tmx(""), `"4"`, `"4097"`, 1), "1: the map is too large: 4097 by 2"},
		{strings.Replace(tmx(""), `"4"`, `"-4"`, 1), "1: the map needs a width"},
		{strings.Replace(tmx(""), `"10"`, `"0"`, 1), "1: the map needs a tilewidth"},
		{infinite(objects(`<object type="npc"/><object type="npc" x="90000"/>`)), "1: the map is too large: 9001 by 1"},
		{"", "1: this is neither XML nor JSON"},
		{"version https://git-lfs.github.com/spec/v1", "1: this is a Git LFS pointer"},
		{`<tileset/>`, `1: this file holds a "tileset"`},
		{`{"type":"tileset"}`, `1: this file holds a "tileset"`},
		{tmx("\n<<<<<<< HEAD"), "3: the XML is damaged"},
		{tmj("\n{},,"), "3: the JSON is damaged"},
		{tmx("<layer name='caf\xe9'/>"), "2: this is not UTF-8"},
		{"\x00<\x00m", " the text has zero bytes, as UTF-16 without a byte-order mark"},
		{tmx(strings.Repeat("<group>", 99)), "2: groups or properties nest"},
		{tmj(strings.Repeat(`{"layers":[`, 99) + strings.Repeat("]}", 99)), "2: groups or properties nest"},
		{layer(`<data encoding="csv">1,2</data>`), `2: layer "walls" cannot be read: it has 2 tiles`},
		{layer(`<data encoding="csv">1,x</data>`), `2: layer "walls" cannot be read: "x" is not a tile`},
		{layer(`<data encoding="hex"/>`), `2: layer "walls" cannot be read: encoding "hex"`},
		{layer(`<data encoding="base64" compression="lz4"/>`), `2: layer "walls" cannot be read: compression "lz4"`},
		{tmx(`<layer name="walls" width="99999" height="99999"/>`), "2: the map is too large"},
		{objects(`<object type="npc" x="1,5"/>`), `2: x is "1,5"`},
		{objects(`<object type="npc" x="NaN"/>`), `2: x is "NaN"`},
		{objects(`<object type="npc" x="1e300"/>`), "2: this npc reaches more than"},
		{objects(`<object type="area" name="a"><polyline points="0,0 1,1"/></object>`), `2: area "a" is a polyline`},
		{tmj(`{"type":"objectgroup","objects":[` + "\n" + `{"type":"area","polyline":[{"x":0,"y":0}]}]}`), "3: this area is a polyline"},
		{objects(`<object type="portal" width="5"/>`), "2: this portal is 5 by 0 pixels"},
		{objects(`<object type="area"><polygon points="0,0 1,1"/></object>`), "2: the polygon has 2 corners"},
		{objects(`<object template="gone.tx"/>`), `2: template "gone.tx" is missing`},
		{objects(`<object type="npc" template="../out.tx"/>`), `2: template "../out.tx" is missing`},
	} {
		_, err := parse(c[0])
		if e, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(e.Error(), "z.tmx:"+c[1]) {
			t.Errorf("got %v, want %s", err, c[1])
		}
	}
	for name, want := range map[string]string{"gone.tmx": "no such file", "z.png": "must end in"} {
		if _, err := Parse(fstest.MapFS{}, name, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLikelyMistakesAreWarnedOf(t *testing.T) {
	wall := `<layer name="walls" width="1" height="1"><data encoding="csv">1</data></layer>`
	for _, c := range [][2]string{
		{objects(`<object type="spwan"/>`), `did you mean "spawn"?`},
		{objects(`<object name="Spawn"/>`), "has no class"},
		{objects(`<object type="spawn" x="40"/>`), "outside the map"},
		{tmx(wall + `<objectgroup><object type="npc"/></objectgroup>`), "in a wall"},
		{tmx(wall + `<objectgroup name="Walls"><object width="9" height="9"/></objectgroup>`), `layer "Walls" is not used`},
		{objects(`<object type="collision"/>`), `class "collision" block nothing`},
		{tmx(strings.Replace(wall, "walls", "collision", 1) + `<layer name="Wall tops"/><objectgroup name="Colliders"/>`), `"Colliders" blocks nothing`},
		{tmx(`<tileset firstgid="1"><tile id="0"><properties><property name="ge_collide" value="true"/></properties></tile></tileset>`), `name it "collides"`},
		{tmj(`{"type":"imagelayer"}, {"type":" ObjectGroup"}, {"type":"tiles", "name":"walls"}`), `layer "walls" is not read`},
		{tmx(`<layer name="Wall"/>`), `did you mean "walls"?`},
		{tmx(`<group offsetx="3">` + wall + `</group>`), "part of a tile"},
		{tmx(`<tileset firstgid="1" source="t.tsx"/><objectgroup><object gid="1"/><object gid="2"/></objectgroup>`), `"t.tsx" is absent`},
		{objects(`<object id="1" type="npc"><properties><property name="p" type="object" value="1"/></properties></object>`), "has no name"},
		{objects(`<object type="npc"><properties><property name="p" type="object" value="9"/></properties></object>`), "not in the map"},
	} {
		if w := mustParse(t, c[0]).Warnings; len(w) != 1 || w[0].Line != 2 || !strings.Contains(w[0].Message, c[1]) {
			t.Errorf("got %v, want %s", w, c[1])
		}
	}
	if w := mustParse(t, objects(strings.Repeat(`<object type="npcs"/>`, 500))).Warnings; len(w) != maxWarnings+1 {
		t.Errorf("%d warnings", len(w))
	}
}

func FuzzParse(f *testing.F) {
	files := sample(f)
	f.Add(files["zones/town.tmx"].Data)
	f.Add(files["zones/town.tmj"].Data)
	f.Add([]byte(chunked))
	f.Add([]byte(everySource))
	f.Add([]byte(isometric(everySource)))
	for _, compression := range []string{"", "zlib", "gzip", "zstd"} {
		f.Add([]byte(packedTMX(compression, pack(compression, make([]byte, 32)))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files["zones/f.tmx"] = &fstest.MapFile{Data: data}
		m, err := Parse(files, "zones/f.tmx", nil)
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok {
				t.Fatalf("%T: %v", err, err)
			}
			return
		}
		if _, _, w, h := m.Walls.Bounds(); w != m.Width || h != m.Height || w < 1 {
			t.Fatalf("walls of %d by %d in a map of %d by %d", w, h, m.Width, m.Height)
		}
		for _, o := range m.Objects {
			if left, top, right, bottom := o.Box(); !(vector{o.X, o.Y}).inWorld() || left > right || top > bottom {
				t.Fatalf("%+v", o)
			}
		}
	})
}
