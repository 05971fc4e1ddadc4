package check

import "testing"

func TestAPlainResultThatIsUsedAsAnObjectIsWarnedOf(t *testing.T) {
	expect(t, folder{"a.lua": `function f(name)
  log(shared.read(name):get("gold"))
  local other = characters.find(name) or reject("nobody")
  other:add("gems", 5)
  notify(other.name, "hello")
  notify(other.uid, other.name:upper())
  local guild = shared.hold(name)
  notify(guild.name, "news", guild:get("gold"))
  other = zone:entity(1)
  other:add("gems", 5)
end`}, "a.lua:2: warning: shared.read gives a plain table", "a.lua:4: warning: characters.find gives a plain table", "a.lua:5: warning: notify takes a string")
	expect(t, folder{"a.lua": `on("login", function(player) notify(player.name, "hello") end)
on("join", function(player) player:join_group(player.name) end)`})
}

func TestABeginnersSilentMistakesAreNamed(t *testing.T) {
	expect(t, folder{"lib/items.lua": `local items = {} function items.f() return 1 end`, "lib/either.lua": `do return {} end`, "a.lua": `
local items, either = require("items"), require("either")
require("items")
if zone.name == "Town" or "town" ~= zone.name then log(items, either) end
job "j" { run = function(player, args) end }
npc "a" { on_interact = function(player) end }
npc "b" { on_interact = function(who) log(who.uid) end }`},
		"a.lua:2: warning: lib/items.lua returns nothing", "a.lua:4: warning: zone.name is never this", "a.lua:5: warning: a job has no player",
		"a.lua:6: warning: on_interact gets the NPC first", "a.lua:7: only a player has it")
	expect(t, folder{"a.lua": `npc "a" { hp = 20 }`}, "a.lua:1: values of your own in on_spawn")
	expect(t, folder{"zones/town.tmx": zoneWith(object("", "airlock", "") + object("portal", "door", "")), "a.lua": `function f() zone:block("airlock") end`},
		"a.lua:1: without a class", `zones/town.tmx:2: warning: portal "door" leads to this zone's own spawn`)
}
