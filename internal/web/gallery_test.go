package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

// countedWorld has the maps 0 to 19, each with one image.
type countedWorld struct {
	lists, reads int
	edition      uint64
	away         error
	image        func(name string) (file string, data []byte)
}

func (w *countedWorld) Maps(context.Context) (oversee.Maps, error) {
	w.lists++
	listed := oversee.Maps{Edition: w.edition}
	for i := range 20 {
		listed.Names = append(listed.Names, fmt.Sprint(i))
	}
	return listed, w.away
}

func (w *countedWorld) Art(_ context.Context, name string) (oversee.Art, error) {
	w.reads++
	file, data := w.image(name)
	return oversee.Art{Map: []byte("{}"), Images: map[string][]byte{file: data}}, w.away
}

func TestNoFloodOfRequestsReachesTheWorld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := &countedWorld{image: func(string) (string, []byte) { return "a.png", []byte("a") }}
		g := newGallery(world, slog.New(slog.DiscardHandler))
		flood := func(unknown error, lists, reads int) {
			t.Helper()
			for i := range 1000 {
				if _, err := g.art(t.Context(), "1"); err != nil {
					t.Fatal(err)
				}
				if _, err := g.art(t.Context(), fmt.Sprint("none", i)); !errors.Is(err, unknown) {
					t.Fatal(err)
				}
			}
			if world.lists != lists || world.reads != reads {
				t.Errorf("the world was asked for %d lists and %d maps; want %d and %d", world.lists, world.reads, lists, reads)
			}
			time.Sleep(listAge)
		}
		flood(errNoMap, 1, 1)
		flood(errNoMap, 2, 1)
		world.away = errors.New("there is no manager")
		flood(world.away, 3, 1)
		world.away, world.edition = nil, 1
		flood(errNoMap, 4, 2)
	})
}

func TestTheArtThatIsKeptIsBoundedAndASharedImageCountsOnce(t *testing.T) {
	large := make([]byte, 15<<20)
	for shared, want := range map[bool]int{true: 20, false: maxGalleryBytes / len(large)} {
		g := newGallery(&countedWorld{image: func(name string) (string, []byte) {
			if shared {
				name = "all"
			}
			return name, large
		}}, slog.New(slog.DiscardHandler))
		served := 0
		for i := range 20 {
			if art, err := g.art(t.Context(), fmt.Sprint(i)); err == nil && art.Problem == "" {
				served++
			}
		}
		if served != want {
			t.Errorf("shared %v: %d maps have art, want %d", shared, served, want)
		}
	}
}
