-- Health, for players and monsters alike. It is public, so that everyone can draw
-- health bars, and public values are undone by a rejection just as private ones are.

local combat = {}

---What happens to each kind at 0 hp. An NPC can be attacked if its kind is here.
---@type table<string, fun(victim: any, killer: any)>
combat.on_death = {}

---@param entity Entity
---@param hp integer
function combat.give_life(entity, hp)
  entity:show("max_hp", hp)
  entity:show("hp", hp)
end

---@param entity Entity
---@return boolean
function combat.alive(entity)
  return entity.valid and entity:shown("hp", 0) > 0
end

---@param player Player
function combat.must_be_alive(player)
  if not combat.alive(player) then reject("dead", "You are dead, for the moment.") end
end

---Rejects the handler if the player is dead or stunned.
---@param player Player
function combat.must_be_able(player)
  combat.must_be_alive(player)
  if player.rooted then reject("stunned", "You are stunned, for the moment.") end
end

---@param entity Entity
---@return boolean
function combat.is_foe(entity)
  return not entity.is_player and not entity.hidden and combat.alive(entity)
end

---@param player Player
---@param range number
---@return Entity? foe the nearest that is not behind a wall
function combat.nearest_foe(player, range)
  for _, other in ipairs(player:nearby(range)) do
    if combat.is_foe(other) and player:can_see(other) then return other end
  end
end

---@param entity Entity
---@param amount integer
function combat.heal(entity, amount)
  entity:show("hp", math.min(entity:shown("hp") + amount, entity:shown("max_hp")))
end

---@param attacker Entity
---@param verb string such as "bites"
---@param victim Entity
---@param damage integer
function combat.hurt(attacker, verb, victim, damage)
  local hp = math.max(victim:shown("hp") - damage, 0)
  victim:show("hp", hp)
  victim:emit("hit", {
    by = attacker.id,
    damage = damage,
    text = ("%s %s %s for %d."):format(attacker.name, verb, victim.name, damage),
  })
  if not victim.is_player then victim:set("attacker", attacker.id) end
  if hp == 0 then combat.on_death[victim.kind](victim, attacker) end
end

return combat
