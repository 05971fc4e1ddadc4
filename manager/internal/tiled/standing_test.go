package tiled

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestASpawnOrNPCThatCannotStandTakesTheNearestFreeTile(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		const side = 9
		cells, free := strings.Split(strings.Repeat("1", side*side), ""), []vector{}
		for range 1 + r.IntN(30) {
			x, y := r.IntN(side), r.IntN(side)
			cells[y*side+x], free = "0", append(free, vector{float64(x) - 3.5, float64(y) + 0.5})
		}
		from := vector{float64(r.IntN(130)-60) / 10, float64(r.IntN(130)-20) / 10}
		p := &parser{result: *mustParse(t, infinite(tmx(fmt.Sprintf(`<layer><data><chunk x="-4" width="9" height="9">%s</chunk></data></layer>
			<layer name="walls"><data><chunk x="-4" width="9" height="9">%s</chunk></data></layer>`, strings.Repeat("1,", side*side), strings.Join(cells, ",")))))}
		distance := func(v vector) float64 { return math.Hypot(v.x-from.x, v.y-from.y) }
		got := p.nearest(p.freeTiles(), from)
		for _, v := range free {
			if distance(v) < distance(got)-1e-9 || p.result.Walls.At(got.x, got.y) {
				t.Fatalf("from %v in %s: got %v, and %v is free", from, picture(&p.result), got, v)
			}
		}
	}
}

func TestAPlaceIsMovedOutOfAWallOnlyInAMapWithoutAWallsLayer(t *testing.T) {
	const standing = `<objectgroup><object type="spawn" x="12" y="5"/><object type="npc" x="90" y="15"/><object type="place" name="a" x="12" y="5"/>
		<object type="portal" name="door" x="8" width="10" height="10"/></objectgroup>`
	for layer, want := range map[string]string{"walls": "0.5 0.5, 3.5 1.5, 1.2 0.5, 1.3 0.5, ", "collision": "0.5 0.5, 3.5 1.5, 0.5 0.5, 0.5 0.5, "} {
		m, got := mustParse(t, tmx(tiles(`name="`+layer+`"`, "0,1,0,0,0,0,0,0")+standing)), ""
		for _, o := range m.Objects {
			got += fmt.Sprint(o.X, o.Y, ", ")
		}
		if expectWalls(t, m, ".#.. ....", "spawn is in a wall", "npc is outside the map", `place "a" is in a wall`); got != want || !m.Objects[3].Contains(1.7, 0.5) {
			t.Errorf("%s: %s", layer, got)
		}
	}
}
