-- Something to try a sword or a spell on. It is the smallest foe there can be.

local combat = require("combat")

local HP = 50

npc "dummy" {
  name = "Dummy",
  on_spawn = function(self)
    self:show("glyph", "D")
    combat.give_life(self, HP)
  end,
}

---@param dummy NPC
function combat.on_death.dummy(dummy)
  dummy:emit("fell", { text = "The dummy falls over, and springs back up." })
  combat.give_life(dummy, HP)
end
