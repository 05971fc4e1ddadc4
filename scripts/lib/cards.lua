-- The duel's cards. A deck has two of each, so a new card is one more line here.

---@class Card
---@field name string
---@field type "troop"|"building"|"spell"
---@field cost integer in the duel's own gold
---@field attack? integer for a troop
---@field health? integer for a troop or a building
---@field guard? boolean troops must strike it before anything else
---@field haste? boolean it can strike in the turn that it is played
---@field income? integer gold for its owner at the start of each turn
---@field volley? integer damage to the opponent at the start of each turn
---@field damage? integer damage that a spell does to one target
---@field heal? integer health that a spell gives its caster
---@field draw? integer cards that a spell draws

---@type Card[]
return {
  { name = "Militia",      type = "troop",    cost = 1, attack = 2, health = 1 },
  { name = "Raider",       type = "troop",    cost = 2, attack = 2, health = 2, haste = true },
  { name = "Shieldbearer", type = "troop",    cost = 2, attack = 1, health = 4, guard = true },
  { name = "Knight",       type = "troop",    cost = 4, attack = 4, health = 4 },
  { name = "Ogre",         type = "troop",    cost = 6, attack = 6, health = 7 },
  { name = "Mine",         type = "building", cost = 2, health = 3, income = 1 },
  { name = "Tower",        type = "building", cost = 3, health = 4, volley = 1 },
  { name = "Fireball",     type = "spell",    cost = 3, damage = 4 },
  { name = "Mend",         type = "spell",    cost = 1, heal = 4 },
  { name = "Scout",        type = "spell",    cost = 1, draw = 2 },
}
