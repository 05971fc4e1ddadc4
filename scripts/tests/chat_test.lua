test("commands are not heard, and /help lists those that one may use", function(t)
  local function help(player)
    player:notices("info")
    player:talk("/HELP")
    local lines = {}
    for i, notice in ipairs(player:notices("info")) do
      lines[i] = notice.data.text
    end
    return table.concat(lines, "\n")
  end
  local ana, gm = t:join("ana"), t:join("gm", {}, { role = "gm" })
  t:advance(0.2)
  gm:heard()
  t:contains(help(ana), "/whisper NAME TEXT")
  t:ok(not help(ana):find("/grant"))
  t:contains(help(gm), "/grant")
  t:equal(ana:talk("/dance").reason, "unknown_command")
  t:equal(gm:heard(), {})
end)

test("/help with a command lists those that begin with it", function(t)
  local ana = t:join("ana", { gold = 1 })
  t:ok(ana:talk("/help /Party"))
  t:equal(#ana:notices("info"), 4)
  t:equal(ana:talk("/help dance").reason, "unknown_command")
end)

test("a near miss is told what there is", function(t)
  local ana = t:join("ana")
  t:equal(ana:talk("/W ben hi").detail, "There is no such command. Try /whisper NAME TEXT.")
  t:equal(ana:talk("/gra").detail, "There is no such command. Try /help.", "and not of a game master's")
  t:equal(ana:talk("/party accept").detail,
    "Write it as /party or /party invite NAME or /party join NAME or /party leave.")
  t:equal(ana:talk("/g").detail, "Write it as /g TEXT.")
end)

test("no command fails on odd text", function(t)
  local gm = t:join("gm", { gold = 50 }, { role = "gm" })
  local function help(topic)
    gm:notices("info")
    gm:talk("/help " .. topic)
    return gm:notices("info")
  end
  for _, family in ipairs(help("")) do
    for _, notice in ipairs(help(family.data.text:match("%l+"))) do
      local command = notice.data.text:match("^/[%l ]*%l")
      for _, rest in ipairs { "", " %s%d", ' "', " 0 0", " gm 李", " nan", " " .. ("é"):rep(900) } do
        t:ok(gm:talk(command .. rest).reason ~= "script_error")
        t:advance(0.5)
      end
    end
  end
end)

test("a shout reaches every zone, but not too often", function(t)
  local ana, ben = t:join("ana"), t:join("ben", {}, { zone = "forest" })
  ana:talk("/shout 100% wolves")
  t:advance(0.2)
  t:equal(ben:notice("shout"), { from = "ana", message = "100% wolves", text = "ana shouts: 100% wolves" })
  t:equal(ana:event("shout", { message = "again" }).reason, "cooling_down")
end)

test("a whisper reaches one player, in any zone", function(t)
  local ana, ben, cy = t:join("ana"), t:join("Sir Бен", {}, { zone = "forest" }), t:join("cy")
  t:advance(0.2)
  ana:talk('/whisper "sir бен" psst')
  t:advance(0.5)
  t:equal(ben:notice("whisper").text, "ana whispers: psst")
  t:equal(cy:notice("whisper"), nil)
  t:equal(ana:talk("/whisper nobody psst").detail, "Nobody is called nobody. Put a name with spaces in quotes.")
end)

test("a whisper waits for a player who is offline, and comes once", function(t)
  t:join("ben"):logout()
  local ana = t:join("ana")
  ana:event("whisper", { to = "ben", message = "later" })
  t:equal(ana:notice("info").text, "You whisper to ben, who is offline: later")
  t:advance(0.5)
  for _, expected in ipairs { 1, 0 } do
    local ben = t:join("ben")
    t:advance(0.5)
    t:equal(#ben:notices("whisper"), expected)
    ben:logout()
  end
end)

test("the leaderboard ranks by fame", function(t)
  local ana = t:join("ana", { ["score:wolves"] = 2 })
  t:join("李", { ["score:duels"] = 1 }):logout()
  t:join("idle")
  t:advance(0.2)
  ana:talk("/top")
  t:advance(0.2)
  t:equal(ana:notice("leaderboard").rows, {
    { name = "李", wolves = 0, duels = 1, fame = 3 },
    { name = "ana", wolves = 2, duels = 0, fame = 2 },
  })
end)

test("only a game master grants", function(t)
  local ana, gm = t:join("ana"), t:join("gm", {}, { role = "gm" })
  t:equal(ana:talk("/grant ana gold 100").reason, "forbidden")
  t:equal(ana:event("grant", { to = "ana", item = "gold" }).reason, "forbidden")
  t:equal(gm:talk("/grant ana castle").reason, "no_such_item")
  gm:talk("/grant ana gold 100")
  gm:event("grant", { to = "ana", item = "amulet" })
  t:advance(0.5)
  t:equal(ana:event("inventory").reply, { gold = 150, items = { amulet = 1 } })
end)
