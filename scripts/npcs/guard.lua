-- A guard walks the places listed in the `route` property of her object on the map.

local ANSWERS = {
  { word = "wolf", line = "The big one is Greyfang. Take a potion, or a friend." },
  { word = "wolves", line = "Wolves? Follow the road east. They give up if you run far enough." },
  { word = "work", line = "Ask Maren, in the square." },
  { word = "hello", line = "Evening. Keep your sword in its sheath." },
}

npc "guard" {
  name = "Hild",

  on_spawn = function(self) self:show("glyph", "G") end,

  behave = function(self)
    while true do
      for place in self.properties.route:gmatch("[^,%s][^,]*") do
        self:walk_to(place)
        wait(3)
      end
    end
  end,

  on_talk = function(self, _, text)
    for _, answer in ipairs(ANSWERS) do
      if text:lower():find(answer.word, 1, true) then return self:say(answer.line) end
    end
  end,

  on_interact = function(self, player) self:say("Move along, " .. player.name .. ". All is quiet.") end,
}
