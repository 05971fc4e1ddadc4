-- The map puts a baker in the village: an object of the class npc, named baker.
npc "baker" {
  name = "Bea",

  -- A task reads from top to bottom, and may wait. "oven" and "stall" are places on the map.
  behave = function(self)
    while true do
      wait(20)
      self:walk_to("oven")
      wait(3)
      self:walk_to("stall")
    end
  end,

  -- A handler runs at once, and cannot wait.
  on_approach = function(self, player)
    self:say("Fresh bread, " .. player.name .. "!")
  end,
}
