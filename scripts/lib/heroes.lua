-- The world's own SQL table, `heroes`. A rejection does not undo SQL, so the true scores are private values,
-- and each row is only a copy. The value "listed" says that the row is up to date.

local heroes = {}

local FAME_PER_DUEL = 3

---Copies a player's scores to the table.
---@param player Player
function heroes.save(player)
  local wolves, duels = player:get("score:wolves", 0), player:get("score:duels", 0)
  player:set("listed", nil)
  -- The zone's task, not the player's: it must run even if they leave at once.
  task(function()
    -- REPLACE is the one way to insert or update that SQLite, MariaDB and MySQL all know.
    db.exec("REPLACE INTO heroes (uid, name, name_key, wolves, duels, fame) VALUES (?, ?, ?, ?, ?, ?)",
      player.uid, player.name, name_key(player.name), wolves, duels, wolves + FAME_PER_DUEL * duels)
    if player.valid then player:set("listed", true) end
  end)
end

---@param player Player
---@param feat "wolves"|"duels"
function heroes.score(player, feat)
  player:add("score:" .. feat, 1)
  heroes.save(player)
end

---Lists the ten most famous. It waits, so call it in a task.
---@return { name: string, wolves: integer, duels: integer, fame: integer }[]
function heroes.top()
  return db.query("SELECT name, wolves, duels, fame FROM heroes WHERE fame > 0 ORDER BY fame DESC, uid LIMIT 10")
end

return heroes
