-- Something to try a sword or a spell on.

local combat = require("combat")
local tell = require("tell")

local HP = 50

npc "dummy" {
  name = "Dummy",
  on_spawn = function(self)
    self:show("glyph", "D")
    combat.give_life(self, HP)
  end,
  on_interact = function(_, player) tell(player, "It is here to be hit. Stand next to it and say /attack.") end,
}

---@param dummy NPC
function combat.on_death.dummy(dummy)
  dummy:emit("fell", { text = "The dummy falls over, and springs back up." })
  combat.give_life(dummy, HP)
end
