package jsonplay

import (
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/protocol/wire"
)

func TestARepeatedSnapshotPrintsItsWallsOnlyIfTheyMayDiffer(t *testing.T) {
	var printed strings.Builder
	var w wallLines
	out := newPrinter(&printed)
	part := func(r interface{ Append([]byte) []byte }) wire.Record {
		record, _, _ := wire.SplitRecord(r.Append(nil))
		return record
	}
	arrive := func(tile uint32) {
		w.arriving = []wire.Record{part(&wire.Walls{Runs: []wire.WallRun{{Start: tile, Length: 1}}})}
	}
	arrive(1)
	w.welcome(out, client.Bounds{Width: 2, Height: 2})
	w.endSnapshot(out)
	for _, tile := range []uint32{1, 2} {
		arrive(tile)
		w.endSnapshot(out)
	}
	if err := w.change(out, part(&wire.WallChange{Runs: []wire.WallRun{{Start: 2, Length: 1}}})); err != nil {
		t.Fatal(err)
	}
	arrive(2) // the door has closed again, unseen
	w.endSnapshot(out)

	const head = `{"type":"walls","min_x":0,"min_y":0,"width":2,"height":2,"runs":`
	want := head + "[1,1]}\n" + head + "[2,1]}\n" + `{"type":"wall_change","blocked":false,"runs":[2,1]}` + "\n" + head + "[2,1]}\n"
	if printed.String() != want {
		t.Errorf("got\n%swant\n%s", &printed, want)
	}
}
