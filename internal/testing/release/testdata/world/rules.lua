-- Every release runs this world, so it keeps to the first release's API.

local function cross(player) player:travel("west", 7.5, 8.5) end

npc "guide" {
  dialogue = function(self, player)
    if self:ask(player, "Where to?", { "Nowhere", "West" }) == "West" then cross(player) end
  end,
}

on("cast", function(player, spell)
  player:show("glow", spell)
  player:emit("bang", { loud = true })
end)

event "cross" { run = cross }
event "refuse" { run = function() reject("poor", "no gold") end }
event "whoami" { run = function(player) return { player.uid, player.name, player.role } end }

event "echo" { run = function(player, args)
  player:send("echo", args)
  return args
end }

event "keep" { run = function(player, args)
  for key, value in pairs(args.values) do
    player:set(key, value)
    zone:set(key, value)
  end
end }

local function values(holder)
  local all = {}
  for _, key in ipairs(holder:keys()) do all[key] = holder:get(key) end
  return all
end

event "kept" { run = function(player) return { own = values(player), zone = values(zone) } end }

event "mail" { run = function(_, args) post(args.to, "letter", args.text) end }

on("post", function(player, topic, text)
  player:set("letters", player:get("letters", "") .. text)
  player:send(topic, text)
end)

event "note" { run = function(player, args)
  player:task(function()
    db.exec("INSERT INTO notes (n, note) VALUES (?, ?)", args.n, args.note)
    player:send("notes", db.query("SELECT * FROM notes ORDER BY n"))
  end)
end }
