local function try(player, case, other) return player:event("try", { case = case, other = other }) end

local function texts(player)
  local all = {}
  for i, line in ipairs(player:heard()) do all[i] = line.text end
  return all
end

local function loot_for(t, player)
  local loot = t:spawn("loot", "start")
  loot:hide()
  loot:reveal(player)
  return loot
end

test("only its owner sees and targets loot, also after a new login", function(t)
  local ana, bo = t:join("ana"), t:join("bo")
  local loot = loot_for(t, ana)
  ana:logout()
  ana = t:join("ana")
  t:equal({ ana:sees(loot), bo:sees(loot) }, { true, false })
  t:equal({ ana:interact(loot).reply, bo:interact(loot).reason }, { "taken", "no_target" })
  t:equal({ ana:cast("x", loot).ok, bo:cast("x", loot).reason }, { true, "no_target" })
  t:equal(try(bo, "whisper", loot).reason, "bad_args")
  loot:reveal(ana, false)
  t:equal({ ana:sees(loot), ana:interact(loot).reason }, { false, "no_target" })
end)

test("a line is heard by those to whom it was revealed as it was said", function(t)
  local ana, bo = t:join("ana"), t:join("bo")
  try(ana, "farewell", loot_for(t, ana))
  t:equal({ texts(ana), texts(bo) }, { { "farewell" }, {} })
end)

test("a line or an emit for one player reaches nobody else, not even its speaker", function(t)
  local ana, bo, cy = t:join("ana"), t:join("bo"), t:join("cy")
  try(ana, "whisper", bo)
  t:equal({ texts(ana), texts(bo), texts(cy) }, { { "bonjour", "hello" }, { "hello" }, { "hello" } })
  t:equal({ #ana:notices("wink"), #bo:notices("wink"), #cy:notices("wink") }, { 1, 0, 0 })
end)

test("hidden entities are listed when asked for", function(t)
  local ana, bo = t:join("ana"), t:join("bo")
  loot_for(t, ana)
  loot_for(t, bo)
  t:spawn("wolf", "yard")
  bo:hide()
  t:equal(try(ana, "count").reply, { 2, 1, 4, 3, 1, 2, 2, 3 })
end)

test("a scout's reveals travel with them", function(t)
  local ana, bo, cy = t:join("ana"), t:join("bo", {}, { zone = "moor" }), t:join("cy", {}, { zone = "moor" })
  ana:hide()
  ana:reveal(bo)
  ana:travel("moor")
  t:advance(0.1)
  t:equal({ bo:sees(ana), cy:sees(ana) }, { true, false })
end)

test("a group sees its scout for as long as they are members, also in an instance", function(t)
  local ana, bo, cy = t:join("ana"), t:join("bo"), t:join("cy")
  ana:hide()
  ana:reveal("scouts")
  try(bo, "join_scouts")
  t:equal({ bo:sees(ana), cy:sees(ana) }, { true, false })
  for _, player in ipairs({ ana, bo, cy }) do player:travel({ name = "vault", instance = "a" }) end
  t:advance(0.1)
  t:equal({ bo.instance, bo:sees(ana), cy:sees(ana) }, { "a", true, false })
  try(bo, "leave_scouts")
  try(cy, "join_scouts")
  t:equal({ bo:sees(ana), cy:sees(ana) }, { false, true })
end)

test("an unknown option is passed over", function(t)
  local ana, bo = t:join("ana"), t:join("bo")
  t:equal({ try(ana, "slips").reply, texts(bo) }, { 1, { "hi" } })
end)
