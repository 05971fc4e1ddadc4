-- Clients are not told of portals or places, so signposts show the way. Each takes
-- its name, `glyph` and `text` from its object on the map.

local tell = require("tell")

npc "signpost" {
  name = "Signpost",
  on_spawn = function(self) self:show("glyph", self.properties.glyph) end,
  on_interact = function(self, player) tell(player, "%s", self.properties.text) end,
}
