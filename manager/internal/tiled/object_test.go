package tiled

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func area(t *testing.T, rest string) *Object {
	t.Helper()
	const tilesets = `<tileset firstgid="1"/><tileset firstgid="5" objectalignment="center" tilewidth="20" tileheight="20"><tileoffset x="10" y="0"/></tileset>`
	return &mustParse(t, tmx(tilesets+`<objectgroup><object type="area" x="10" y="20" `+rest+`</object></objectgroup>`)).Objects[0]
}

func TestShapesLieWhereTiledDrawsThem(t *testing.T) {
	for _, c := range []struct {
		rest, centreAndBox string
		in, out            vector
	}{
		{`>`, "1 2 1 2 2 3", vector{1.999, 2.5}, vector{0.999, 2}},
		{`width="20" height="10">`, "2 2.5 1 2 3 3", vector{1, 2}, vector{3, 2.5}},
		{`width="20" height="10" rotation="90">`, "0.5 3 0 2 1 4", vector{0, 2}, vector{0.5, 4}},
		{`width="10" height="10" rotation="45">`, "1 2.707 0.293 2 1.707 3.414", vector{1, 2.1}, vector{0.4, 2.1}},
		{`width="40" height="20" rotation="90"><ellipse/>`, "0 4 -1 2 1 6", vector{0, 5.9}, vector{0.9, 5.9}},
		{`width="40" height="20"><capsule/>`, "3 3 1 2 5 4", vector{2, 2.01}, vector{1.1, 2.1}},
		{`gid="1" width="20" height="10">`, "2 1.5 1 1 3 2", vector{2, 1}, vector{2, 2}},
		{`gid="1" width="20" height="10" rotation="90">`, "1.5 3 1 2 2 4", vector{1.5, 3.9}, vector{0.5, 3}},
		{`gid="5">`, "2 2 1 1 3 3", vector{2.9, 2.9}, vector{0.9, 2}},
		{`><polygon points="0,0 10,0 10,20 20,20 20,0 30,0 30,30 0,30"/>`, "1.5 3.5 1 2 4 5", vector{3.5, 2.5}, vector{2.5, 3.5}},
	} {
		o := area(t, c.rest)
		left, top, right, bottom := o.Box()
		if got := fmt.Sprint(o.X, o.Y, left, top, right, bottom); got != c.centreAndBox {
			t.Errorf("%s: got %s, want %s", c.rest, got, c.centreAndBox)
		}
		if !o.Contains(o.X, o.Y) || !o.Contains(c.in.x, c.in.y) || o.Contains(c.out.x, c.out.y) {
			t.Errorf("%s: wrong inside", c.rest)
		}
		r := rand.New(rand.NewPCG(1, 1))
		for range 100 {
			from, d := vector{r.Float64() * 5, r.Float64() * 6}, vector{r.Float64()*4 - 2, r.Float64()*4 - 2}
			want := false
			for i := range 2001 {
				want = want || o.shape.contains(from.plus(d.times(float64(i)/2000)))
			}
			if o.Touches(from.x, from.y, from.x+d.x, from.y+d.y) != want {
				t.Errorf("%s: from %v by %v: want %v", c.rest, from, d, want)
			}
		}
	}
}

func TestAStepTouchesOnlyTheEdgesThatAreInside(t *testing.T) {
	o := area(t, `width="10" height="10">`)
	if !o.Touches(0, 2, 3, 2) || !o.Touches(0, 2.5, 1, 2.5) || o.Touches(0, 3, 3, 3) || o.Touches(3, 2.5, 2, 2.5) || o.Touches(2, 2, 2, 2) {
		t.Error("Touches disagrees with Contains on an edge")
	}
}

func TestPropertiesKeepTheirTypes(t *testing.T) {
	want := map[string]any{"Tint": "#ff00ff00", "code": "007", "stats": map[string]any{"hp": 2.5, "boss": true}, "route": []any{"me", 3.0}}
	for _, text := range []string{
		objects(`<object id="1" name="me" class="npc"><properties>
			<property name="Tint" type="color" value="#ff00ff00"/><property name="code" value="007"/>
			<property name="stats" type="class"><properties>
				<property name="hp" type="float" value="2.5"/><property name="boss" type="bool" value="true"/></properties></property>
			<property name="route" type="list"><item type="object" value="1"/><item type="int" value="3"/></property></properties></object>`),
		tmj(`{"type":"objectgroup", "objects":[{"id":1, "name":"me", "class":"npc", "properties":[
			{"name":"Tint", "type":"color", "value":"#ff00ff00"}, {"name":"code", "type":"string", "value":"007"},
			{"name":"stats", "type":"class", "value":{"hp":2.5, "boss":true}},
			{"name":"route", "type":"list", "value":[{"type":"object", "value":1}, {"type":"int", "value":3}]}]}]}`),
		tmj(`{"type":"objectgroup", "objects":[{"type":"npc", "properties":
			{"Tint":"#ff00ff00", "code":"007", "stats":{"hp":2.5, "boss":true}, "route":["me", 3]}}]}`),
	} {
		o := mustParse(t, text).Objects[0]
		if tint, _ := o.Property("TINT"); !reflect.DeepEqual(o.Properties, want) || tint != want["Tint"] {
			t.Errorf("got %#v", o.Properties)
		}
		if v, ok := o.Property("absent"); ok {
			t.Errorf("found %v", v)
		}
	}
}

func TestATemplateNumbersItsTileByItsOwnTileset(t *testing.T) {
	m := mustParse(t, tmx(`<tileset firstgid="1" source="absent.tsx"/><objectgroup>
		<object template="t/wolf.tj" x="10" y="10"/><object type="tree" template="absent.tx"/></objectgroup>`),
		"t/wolf.tj", `{"type":"template", "tileset":{"firstgid":1, "source":"../beasts.tsj"}, "object":{"gid":3, "name":"Grey", "type":""}}`,
		"beasts.tsj", `{"type":"tileset", "tiles":[{"id":2, "type":"npc", "properties":[{"name":"kind", "value":"wolf"}]}]}`)
	if got := describe(m); got != "0,0 .... .... map[] []\nnpc Grey 1.5 0.5 {1 0} {2 1} map[kind:wolf]\n" || m.Objects[0].Line != 3 {
		t.Errorf("got %s", got)
	}
}

func TestAFaultInATemplateNamesTheTemplate(t *testing.T) {
	if _, err := parse(objects(`<object template="a.tx"/>`), "a.tx", "<template>\n<object"); err == nil || !strings.HasPrefix(err.Error(), "a.tx:2: ") {
		t.Errorf("got %v", err)
	}
}

func TestAnNPCDrawnAsItsRouteStandsAtTheStart(t *testing.T) {
	for _, text := range []string{
		objects(`<object type="npc" x="10" y="10"><polyline points="5,-5 20,0"/></object>`),
		tmj(`{"type":"objectgroup", "objects":[{"type":"npc", "x":10, "y":10, "polyline":[{"x":5, "y":-5}, {"x":20, "y":0}]}]}`),
	} {
		if o := mustParse(t, text).Objects[0]; o.X != 1.5 || o.Y != 0.5 {
			t.Errorf("at (%v, %v)", o.X, o.Y)
		}
	}
}
