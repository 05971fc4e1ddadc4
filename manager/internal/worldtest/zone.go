package worldtest

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/zone"
)

// site is a zone as a test names it: a map and, perhaps, the key of an instance.
// Without a key, it stands for any instance of the map.
type site struct {
	layout *layout.Layout
	key    string
}

func siteOf(z *zone.Zone) site { return site{z.Layout, z.Instance} }

func (s site) matches(z *zone.Zone) bool {
	return z.Layout == s.layout && (s.key == "" || s.key == z.Instance)
}

func (s site) String() string {
	if s.key == "" {
		return fmt.Sprintf("%q", s.layout.Name)
	}
	return fmt.Sprintf("%q (instance %q)", s.layout.Name, s.key)
}

// site reads a map's name or { name, instance }; for nil, the zone where players start.
func (c call) site(v lua.LValue) site {
	if v == lua.LNil {
		return site{layout: c.world.Atlas.Start()}
	}
	name, key := v, ""
	if t, ok := v.(*lua.LTable); ok {
		c.onlyKeys(t, "field", "name", "instance", "1", "2")
		name = cmp.Or(entries(t)[lua.LString("name")], t.RawGetInt(1))
		if v := cmp.Or(entries(t)[lua.LString("instance")], t.RawGetInt(2)); v != lua.LNil {
			key = c.key(v)
		}
	}
	l, err := c.world.Atlas.Zone(string(as[lua.LString](c, name, "the zone", "a name or { name = …, instance = … }")))
	c.check(err)
	if key != "" && !l.Instanced() {
		c.fail("the map %q does not run as instances; give it the property %s", l.Name, layout.InstanceProperty)
	}
	return site{l, key}
}

// siteFor is site, but an entity as the position fills in what is left out.
func (c call) siteFor(v, at lua.LValue) site {
	s := c.site(v)
	if h, ok := unwrap[*handle](at); ok && h.zone != nil && (v == lua.LNil || s.matches(h.zone)) {
		return siteOf(h.zone)
	}
	return s
}

// zones lists the zones that are running, the one where players start first.
func (s *stage) zones() []*zone.Zone {
	start := s.startZone()
	return slices.Insert(slices.DeleteFunc(s.realm.Zones(), func(z *zone.Zone) bool { return z == start }), 0, start)
}

func (s *stage) startZone() *zone.Zone { return s.realm.Zone(s.world.Atlas.Start().Name) }

// running reports whether a zone has neither ended nor been lost in a restart.
func (s *stage) running(z *zone.Zone) bool { return s.realm.Zone(z.ID) == z }

func (s *stage) zonesAt(where site) []*zone.Zone {
	return slices.DeleteFunc(s.realm.Zones(), func(z *zone.Zone) bool { return !where.matches(z) })
}

// zoneAt returns the one zone that runs at a site.
func (c call) zoneAt(where site) *zone.Zone {
	found := c.zonesAt(where)
	if len(found) == 0 {
		c.fail("the zone %v is not running; an instance opens when a player travels there", where)
	} else if len(found) > 1 {
		c.fail("%d instances of %v are running; name one, as in { name = %[2]v, instance = %q }", len(found), where, found[0].Instance)
	}
	return found[0]
}

// ownSite is the site that the call was made on.
func (c call) ownSite() site {
	s, _ := unwrap[site](c.L.Get(1))
	return s
}

// zoneMembers wrap a site and not a running zone, so that a test's reference to a zone outlasts a restart.
func zoneMembers() members {
	return withWalls(members{
		fields: map[string]function{
			"name":     func(c call) lua.LValue { return lua.LString(c.ownSite().layout.Name) },
			"instance": func(c call) lua.LValue { return orNil(c.ownSite().key) },
			"valid":    func(c call) lua.LValue { return lua.LBool(len(c.zonesAt(c.ownSite())) > 0) },
		},
		methods: map[string]function{
			"get": func(c call) lua.LValue { return c.get(&c.zoneAt(c.ownSite()).Values) },
			"set": func(c call) lua.LValue {
				z := c.zoneAt(c.ownSite())
				return c.set(z, &z.Values)
			},
		},
	})
}
