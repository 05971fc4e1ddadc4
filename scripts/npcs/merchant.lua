on("login", function(player) player:set("gold", player:get("gold", 50)) end)
on("start", function() zone:spawn("merchant", 2, 0) end)
npc "merchant" {
  name = "Brom",
  behave = function(self)
    while true do
      self:walk_to(2, 3)
      wait(2)
      self:walk_to(2, 0)
      wait(2)
    end
  end,
  on_approach = function(self, player) self:say("Welcome, " .. player.name .. ".") end,
}
event "buy" {
  args = { item = "string" },
  run = function(player, args)
    if args.item ~= "sword" then reject("no_such_item") end
    if player:add("gold", -10) < 0 then reject("not_enough_gold") end
    player:add("sword", 1)
    return { gold = player:get("gold") }
  end,
}
