package manager

import (
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"slices"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

func (w overseen) Maps() oversee.Maps {
	maps := oversee.Maps{Edition: w.manager.edition.Load()}
	for _, l := range w.manager.atlas {
		if l.File != "" {
			maps.Names = append(maps.Names, path.Base(l.File))
		}
	}
	return maps
}

func (w overseen) Art(name string) oversee.Art {
	art, err := w.manager.readArt(name)
	if err != nil {
		return oversee.Art{Problem: err.Error()}
	}
	return art
}

func (m *Manager) readArt(name string) (oversee.Art, error) {
	i := slices.IndexFunc(m.atlas, func(l *layout.Layout) bool { return l.File != "" && path.Base(l.File) == name })
	if i < 0 {
		return oversee.Art{}, fmt.Errorf("there is no map %q", name)
	}
	running := m.atlas[i]
	art, err := tiled.ParseArt(m.cfg.World, running.File, m.project)
	if err != nil {
		return oversee.Art{}, err
	}
	// A zone keeps the walls that it started with, and players must not be shown others.
	if !reflect.DeepEqual(art.Walls, running.Walls) {
		return oversee.Art{}, fmt.Errorf("%s: its walls or size have changed; restart the server to use it", running.File)
	}
	described, err := json.Marshal(art)
	return oversee.Art{Map: described, Images: art.Images}, err
}
