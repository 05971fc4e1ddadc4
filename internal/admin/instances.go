package admin

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/oversee"
)

// Instance is one running copy of a map. Its Name is its zone's id.
type Instance struct {
	Zone
	Map string `json:"map"`
	Key string `json:"key"`
}

// Instances is a list of instances, the fullest first, which a limit may have cut short of Total.
type Instances struct {
	Total     int        `json:"total"`
	Instances []Instance `json:"instances"`
}

func instances(world oversee.World, r *http.Request) (Instances, error) {
	query := r.URL.Query()
	find, limit, err := readSearch(query)
	if err != nil {
		return Instances{}, err
	}
	list, ofMap := []Instance{}, query.Get("map")
	for _, z := range world.Stats().Zones {
		found := strings.Contains(strings.ToLower(z.Instance), find) || strings.Contains(strings.ToLower(z.Name), find)
		if z.Instance != "" && found && (ofMap == "" || z.Map == ofMap) {
			list = append(list, Instance{zoneOf(z), z.Map, z.Instance})
		}
	}
	slices.SortStableFunc(list, func(a, b Instance) int {
		return cmp.Or(cmp.Compare(b.Players, a.Players), cmp.Compare(a.Map, b.Map), cmp.Compare(a.Key, b.Key))
	})
	return Instances{len(list), firstOf(list, limit)}, nil
}
