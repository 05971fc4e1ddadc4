-- Goods on the ground are an NPC too. The first player to step up takes them.

local bag = require("bag")
local tell = require("tell")

local SECONDS_TO_ROT = 60

npc "loot" {
  name = "Loot",
  range = 1.5,

  on_spawn = function(self)
    self:show("glyph", "$")
    self:after(SECONDS_TO_ROT, function() self:despawn() end)
  end,

  on_approach = function(self, player)
    local goods = self:get("goods")
    bag.change(player, goods)
    tell(player, "You pick up %s.", bag.describe(goods))
    self:despawn()
  end,
}
