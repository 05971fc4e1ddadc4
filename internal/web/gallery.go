package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

const (
	// maxGalleryBytes bounds the art of all maps. An image that several use counts once.
	maxGalleryBytes = 256 << 20
	// listAge is how long the list of maps, or a failure to reach the world, is cached.
	listAge = time.Second
	// The manager has the list in memory, but must read art from disk, and art may be large.
	listTimeout, artTimeout = 3 * time.Second, 20 * time.Second
)

var errNoMap = errors.New("there is no such map: ask for the one that the welcome names")

// World is where art comes from. In a cluster it is another process.
type World interface {
	Maps(context.Context) (oversee.Maps, error)
	Art(ctx context.Context, name string) (oversee.Art, error)
}

// gallery keeps the art that has been asked for, until the world is reloaded.
// Anyone may ask, without a login. So whatever is asked, the world is asked for
// its list at most once in listAge and for each map once, and all readers share the bytes.
type gallery struct {
	world World
	log   *slog.Logger

	turn    chan struct{} // held by whoever uses the fields below
	asked   time.Time
	trouble error // why the world did not answer then
	maps    oversee.Maps
	kept    map[string]oversee.Art
	images  map[string][]byte
	bytes   int
}

func newGallery(world World, log *slog.Logger) *gallery {
	return &gallery{world: world, log: log, turn: make(chan struct{}, 1)}
}

// art returns a map's art, which the caller must not change. Cached art is served while
// the manager cannot be reached.
func (g *gallery) art(ctx context.Context, name string) (oversee.Art, error) {
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return oversee.Art{}, ctx.Err()
	}
	ctx = context.WithoutCancel(ctx) // so that a caller who hangs up wastes no work
	if time.Since(g.asked) >= listAge {
		g.list(ctx)
	}
	art, ok := g.kept[name]
	switch {
	case ok:
		return art, nil
	case g.trouble != nil:
		return art, g.trouble
	case !slices.Contains(g.maps.Names, name):
		return art, errNoMap
	}
	ctx, cancel := context.WithTimeout(ctx, artTimeout)
	defer cancel()
	art, err := g.world.Art(ctx, name)
	if err != nil {
		g.note(err)
		return art, err
	}
	return g.keep(name, art), nil
}

func (g *gallery) list(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	listed, err := g.world.Maps(ctx)
	if g.note(err); err == nil && (g.kept == nil || listed.Edition != g.maps.Edition) {
		g.maps, g.kept, g.images, g.bytes = listed, map[string]oversee.Art{}, map[string][]byte{}, 0
	}
}

// note remembers how the world last answered.
func (g *gallery) note(err error) {
	if err != nil && g.trouble == nil {
		g.log.Warn("cannot get the maps' art from the manager; the page draws plain walls meanwhile", "error", err)
	}
	g.asked, g.trouble = time.Now(), err
}

func (g *gallery) keep(name string, art oversee.Art) oversee.Art {
	bytes := len(art.Map)
	for file, image := range art.Images {
		if shared, ok := g.images[file]; ok {
			art.Images[file] = shared
		} else {
			bytes += len(image)
		}
	}
	if g.bytes+bytes > maxGalleryBytes {
		art = oversee.Art{Problem: fmt.Sprintf("the art of all maps is more than %d MiB; use smaller images, or share them between maps", maxGalleryBytes>>20)}
	} else {
		g.bytes += bytes
	}
	if art.Problem != "" {
		g.log.Warn("the page draws plain walls for a map", "map", name, "problem", art.Problem)
	}
	maps.Copy(g.images, art.Images)
	g.kept[name] = art
	return art
}
