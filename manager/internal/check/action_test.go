package check

import "testing"

func TestNamesAndOptionsOfWallsSightAndForceAreChecked(t *testing.T) {
	expect(t, folder{"a.lua": `npc "wolf" {}
event "x" { run = function(player)
  zone:block("froge", false)
  zone:ray(player, "froge")
  player:push("froge", 1)
  player:can_see("froge")
  zone:npcs("wolv")
  player:say("hi", { too = player })
  player:emit("x", nil, { only = player })
  player:nearby({ hiden = true })
  zone:nearby(player, 3, "wolf", { hiden = true })
end }`},
		`a.lua:3: "forge"`, `a.lua:4: "forge"`, `a.lua:5: "forge"`, `a.lua:6: "forge"`, `a.lua:7: "wolf"`,
		`a.lua:8: warning: say ignores the option "too"; it takes only "to"`, `a.lua:9: warning: emit ignores the option "only"`,
		`a.lua:10: warning: nearby ignores the option "hiden"`, `a.lua:11: warning: nearby ignores the option "hiden"`)
}

func TestTablesThatAreNoOptionsAndALibrarysPushAreLeftAlone(t *testing.T) {
	expect(t, folder{"a.lua": `
event "x" { run = function(player, args)
  player:emit("x", { any = 1 })
  player:say("hi", { to = player })
  zone:nearby({ x = 1, y = 2 })
  zone:nearby({ x = 1, y = 2 }, { hidden = true })
  args.queue:push("anything")
end }`})
}
