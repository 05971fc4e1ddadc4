package tiled

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

// isometric gives a map from tmx tiles of 20 by 10 pixels.
func isometric(text string) string {
	return strings.Replace(strings.Replace(text, "orthogonal", "isometric", 1), `tilewidth="10"`, `tilewidth="20"`, 1)
}

func TestAnIsometricMapsObjectsAreMeasuredAlongItsGrid(t *testing.T) {
	for body, want := range map[string]string{
		`><object type="spawn" x="25" y="5"/>`:                                       "2.5 0.5 2 0 3 1",
		`><object type="area" x="10" width="20" height="10"/>`:                       "2 0.5 1 0 3 1",
		`><object type="area" x="10" width="20" height="10"><ellipse/></object>`:     "2 0.5 1 0 3 1",
		`offsetx="10" offsety="5"><object type="spawn" x="5" y="5"/>`:                "1.5 0.5 1 0 2 1",
		`><object type="npc" gid="1" x="30" y="20" width="20" height="50"/>`:         "2.5 1.5 2 1 3 2",
		`><object type="area" x="30" y="10" width="20" height="10" rotation="180"/>`: "2 0.5 1 0 3 1",
	} {
		o := mustParse(t, isometric(tmx(`<objectgroup `+body+`</objectgroup>`))).Objects[0]
		left, top, right, bottom := o.Box()
		if got := fmt.Sprint(o.X, o.Y, left, top, right, bottom); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestATallIsometricTileBlocksTheCellThatItStandsOn(t *testing.T) {
	for _, tile := range []string{
		`<grid orientation="isometric" width="20" height="10"/><tile id="0"><objectgroup><object width="10" height="10"/>`,
		`<tile id="0"><objectgroup><object y="25"><polygon points="0,0 10,-5 20,0 10,5"/></object>`,
	} {
		expectWalls(t, mustParse(t, isometric(tmx(`<tileset firstgid="1" tilewidth="20" tileheight="30">`+tile+`</objectgroup></tile></tileset>`+
			tiles(`name="a"`, "0,0,0,0,0,0,1,0")))), ".... ..#.")
	}
}

// A tile's picture is opaque just where its shape is, so Tiled's drawing of a map shows where the walls belong.
func TestWallsLieWhereTiledDrawsTheirShapes(t *testing.T) {
	rasterizer := testtool.Need(t, "tmxrasterizer", "apt-get install tiled")
	dir := t.TempDir()
	sheet := image.NewNRGBA(image.Rect(0, 0, 120, 80))
	draw.Draw(sheet, image.Rect(3, 7, 73, 47), image.NewUniform(color.Black), image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := png.Encode(&file, sheet); err != nil {
		t.Fatal(err)
	}
	const side = 60
	cells, stamped := strings.Split(strings.Repeat("0", side*side), ""), ""
	for flips := range uint32(8) {
		cells[12*side+5+int(flips)*7] = fmt.Sprint(1 | flips<<29)
	}
	for flips := range uint32(4) {
		stamped += fmt.Sprintf(`<object gid="%d" x="%d" y="600" width="150" height="120" rotation="%d"/>`, 1|flips<<30, 200+flips*200, flips*50)
	}
	drawn := `<object x="300" y="850" width="200" height="90" rotation="25"/><object x="600" y="850" width="230" height="110" rotation="-20"><ellipse/></object>
		<object x="910" y="840" rotation="40"><polygon points="0,0 170,20 60,50 10,140"/></object>`
	for orientation, tileWidth := range map[string]int{"orthogonal": 24, "isometric": 40} {
		text := fmt.Sprintf(`<map orientation=%q width="60" height="60" tilewidth="%d" tileheight="20">
			<tileset firstgid="1" name="t" tilewidth="120" tileheight="80"><tileoffset x="14" y="-6"/><image source="t.png" width="120" height="80"/>
			<tile id="0"><objectgroup><object x="3" y="7" width="70" height="40"/></objectgroup></tile></tileset>
			<layer name="a" width="60" height="60"><data encoding="csv">%s</data></layer><objectgroup>%s</objectgroup>
			<objectgroup name="collision">%s</objectgroup></map>`, orientation, tileWidth, strings.Join(cells, ","), stamped, drawn)
		for name, data := range map[string][]byte{"t.png": file.Bytes(), "z.tmx": []byte(text)} {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.CommandContext(t.Context(), rasterizer, "z.tmx", "z.png")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+dir)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		data, _ := os.ReadFile(filepath.Join(dir, "z.png"))
		drawing, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		m, agreed := mustParse(t, text), 0
		for i := range side * side {
			x, y := i%side, i/side
			centre := image.Pt(x*tileWidth+tileWidth/2, y*20+10)
			if orientation == "isometric" {
				centre = image.Pt((side+x-y)*tileWidth/2, (x+y+1)*10)
			}
			painted := 0 // of the 81 pixels round the centre, since Tiled adds outlines and handles
			for d := range 81 {
				if _, _, _, alpha := drawing.At(centre.X+d%9-4, centre.Y+d/9-4).RGBA(); alpha > 0 {
					painted++
				}
			}
			if wall := m.Walls.Wall(x, y); wall && painted == 0 || !wall && painted == 81 {
				t.Errorf("%s: at %d, %d a wall is %v", orientation, x, y, wall)
			} else if wall {
				agreed++
			}
		}
		if agreed < 150 {
			t.Errorf("%s: only %d walls", orientation, agreed)
		}
	}
}
