local bag = require("bag")
local combat = require("combat")
local status = require("status")
on("login", function(player)
  player:set("gold", player:get("gold", 50))
  player:show("glyph", "@")
  combat.give_life(player, 40)
end)
on("sync", status.send)
event "inventory" {
  run = function(player) return { gold = bag.count(player, "gold"), items = bag.items(player) } end,
}
