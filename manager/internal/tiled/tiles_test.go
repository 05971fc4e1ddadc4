package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func pack(compression string, data []byte) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "zlib":
		w = zlib.NewWriter(&out)
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	default:
		return base64.StdEncoding.EncodeToString(data)
	}
	_, _ = w.Write(data)
	w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func packedTMX(compression, data string) string {
	return tmx(fmt.Sprintf("<layer name='walls' width='4' height='2'><data encoding='base64' compression=%q>\n  %s\n</data></layer>", compression, data))
}

func TestEveryLayerFormatGivesTheSameWalls(t *testing.T) {
	// The second tile is flipped, and the fourth is flags on an empty tile.
	raw, _ := binary.Append(nil, binary.LittleEndian, []uint32{1, 0xe0000005, 0, 0x90000000, 0, 0, 0, 300})
	const csv = "1,3758096389,0,2415919104,\n0,0,0,300"
	const jsonLayer = `{"type":"tilelayer", "name":"WALLS", "width":4, "height":2, `
	texts := []string{
		tmx(`<layer name="walls" width="4" height="2"><data encoding="csv">` + csv + `</data></layer>`),
		tmx(`<layer name="rocks" class="Walls" width="4" height="2"><data><tile gid="1"/><tile gid="3758096389"/>` +
			strings.Repeat("<tile/>\n", 5) + `<tile gid="300"/></data></layer>`),
		tmj(jsonLayer + `"data":[` + csv + `]}`),
	}
	for _, c := range []string{"", "zlib", "gzip", "zstd"} {
		texts = append(texts, packedTMX(c, pack(c, raw)),
			tmj(fmt.Sprintf(`%s"data":%q, "encoding":"base64", "compression":%q}`, jsonLayer, pack(c, raw), c)))
	}
	for _, text := range texts {
		if got := picture(mustParse(t, text)); got != "0,0 ##.. ...#" {
			t.Errorf("%s gave %s", text, got)
		}
	}
}

func TestDataOfTheWrongLengthIsRefused(t *testing.T) {
	for _, c := range []string{"", "zlib", "gzip", "zstd"} {
		for size, want := range map[int]string{1 << 20: "more than its 4 by 2", 28: "it has 7 tiles", 33: "middle of a tile"} {
			if _, err := parse(packedTMX(c, pack(c, make([]byte, size)))); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%d bytes as %q: %v", size, c, err)
			}
		}
	}
}

const chunked = `{"infinite":true, "tilewidth":10, "tileheight":10, "width":30, "height":20, "layers":[
 {"type":"tilelayer", "name":"empty", "chunks":[], "width":0, "height":0},
 {"type":"tilelayer", "name":"grass", "chunks":[{"x":-4, "y":-2, "width":2, "height":2, "data":[0,0,0,1]}]},
 {"type":"group", "offsetx":10, "layers":[
  {"type":"tilelayer", "name":"walls", "chunks":[{"x":-2, "y":0, "width":2, "height":1, "data":[1,0]}]}]},
 {"type":"tilelayer", "name":"walls", "chunks":[{"x":0, "y":0, "width":2, "height":1, "data":[1,0]}]},
 {"type":"objectgroup", "objects":[{"type":"spawn", "x":10, "y":10}, {"type":"cloud", "x":900, "y":0}]}]}`

func TestAnInfiniteMapIsAsLargeAsWhatIsOnIt(t *testing.T) {
	for text, want := range map[string]string{
		chunked: "-3,-1 ..... ..##. .....",
		infinite(tmx(`<layer name="walls" width="4" height="2"><data encoding="csv"><chunk x="-16" y="16" width="3" height="1">1,0,1</chunk></data></layer>`)): "-16,16 #.#",
		infinite(tmx(`<layer name="walls" width="4" height="2"><data encoding="csv"/></layer>`)):                                                               "0,0 .... ....",
	} {
		if got := picture(mustParse(t, text)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
