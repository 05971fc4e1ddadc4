package script

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/zone"
)

// maxUIDs bounds the list that characters.get takes.
const maxUIDs = 1000

func characterFunctions() map[string]func(call) int {
	return map[string]func(call) int{
		"find": func(c call) int {
			return c.lookUp(zone.Lookup{Kind: zone.FindCharacter, Name: c.toText(c.arg(1), "the name")})
		},
		"get": getCharacters,
		"read": func(c call) int {
			return c.lookUp(zone.Lookup{Kind: zone.ReadCharacter, UIDs: []uint64{c.toUID(c.arg(1), "the character")}})
		},
	}
}

func getCharacters(c call) int {
	given, isList := c.arg(1).(*lua.LTable)
	if !isList {
		return c.lookUp(zone.Lookup{Kind: zone.GetCharacter, UIDs: []uint64{c.toUID(c.arg(1), "the character")}})
	}
	if given.Len() > maxUIDs {
		c.fail("the list has %d uids; the limit is %d", given.Len(), maxUIDs)
	}
	if key, _ := given.Next(lua.LNil); key != lua.LNil && given.Len() == 0 {
		c.fail("give a uid or a list of uids, not a table with the key %q", key.String())
	}
	uids := make([]uint64, given.Len())
	for i := range uids {
		uids[i] = c.toUID(given.RawGetInt(i+1), "each in the list")
	}
	return c.lookUp(zone.Lookup{Kind: zone.GetCharacters, UIDs: uids})
}

func (c call) toUID(v lua.LValue, what string) uint64 {
	uid := float64(as[lua.LNumber](c, v, what, "a player's uid"))
	if uid < 1 || uid > maxInteger || uid != math.Trunc(uid) {
		c.fail("%v is not a player's uid", uid)
	}
	return uint64(uid)
}

func (s *Scripts) profile(p zone.Profile) lua.LValue {
	t := s.vm.L.CreateTable(0, 6)
	t.RawSetString("uid", lua.LNumber(p.UID))
	t.RawSetString("name", lua.LString(p.Name))
	t.RawSetString("account", lua.LNumber(p.Account))
	t.RawSetString("online", lua.LBool(p.Online))
	t.RawSetString("zone", textOrNil(p.Map))
	t.RawSetString("instance", textOrNil(p.Instance))
	return t
}

func textOrNil(text string) lua.LValue {
	if text == "" {
		return lua.LNil
	}
	return lua.LString(text)
}

func notify(c call) int {
	n := zone.Notification{Name: c.toString(c.arg(2), "the name"), Data: c.encode(c.arg(3), "the data", events.MaxJSON)}
	if _, isUID := c.arg(1).(lua.LNumber); isUID {
		n.UID = c.toUID(c.arg(1), "the recipient")
	} else {
		n.Group = string(as[lua.LString](c, c.arg(1), "the recipient", "a group's name or a player's uid"))
	}
	return c.done(c.zone.Notify(n))
}
