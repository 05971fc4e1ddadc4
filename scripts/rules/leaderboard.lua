-- The leaderboard. A handler cannot wait for the database, so it starts a task,
-- and the rows come as a notice after the verdict.

local commands = require("commands")
local cooldown = require("cooldown")
local heroes = require("heroes")
local tell = require("tell")

-- After a crash or a database outage, a player's row may be out of date. Write it again.
on("join", function(player)
  if not player:get("listed") and #player:keys("score:") > 0 then heroes.save(player) end
end)

---@param player Player
local function show_top(player)
  cooldown(player, "leaderboard", 1)
  player:task(function()
    local rows = heroes.top()
    player:send("leaderboard", { rows = rows, text = #rows > 0 and "The most famous:" or "Nobody is famous yet." })
    for place, row in ipairs(rows) do
      tell(player, "%d. %s: fame %d (wolves %d, duels %d)", place, row.name, row.fame, row.wolves, row.duels)
    end
  end)
end

event "top" { run = show_top }

commands.add { usage = "/top", help = "the leaderboard", run = show_top }
