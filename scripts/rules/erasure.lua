-- Forgets a deleted character. The server runs the job "character_deleted", and then erases the character's own
-- values. It knows nothing of what scripts keep in SQL tables and shared objects, so the job removes that.

---@param object SharedObject
local function empty(object)
  for _, key in ipairs(object:keys()) do object:set(key, nil) end
end

job "character_deleted" {
  args = { uid = "integer", account = "integer", name = "string" },
  run = function(gone)
    local values = characters.read(gone.uid) or {}
    db.exec("DELETE FROM heroes WHERE uid = ?", gone.uid)
    local friends, guild
    if values.guild then
      friends, guild = shared.hold("friends:" .. gone.uid, values.guild)
      guild:set("member:" .. gone.uid, nil)
      if #guild:keys("member:") == 0 then empty(guild) end
    else
      friends = shared.hold("friends:" .. gone.uid)
    end
    -- One `shared.hold` takes only so many objects, so each friend's list gets a job of its own.
    for _, uid in ipairs(friends:keys()) do
      schedule("forget_friend", now(), { list = "friends:" .. uid, uid = gone.uid })
    end
    empty(friends)
    if values.party then schedule("forget_party_member", now(), { party = values.party, uid = gone.uid }) end
  end,
}

job "forget_party_member" {
  args = { party = "string", uid = "integer" },
  run = function(args)
    local party, others = shared.hold(args.party), {}
    for _, member in ipairs(party:get("members", {})) do
      if member.uid ~= args.uid then table.insert(others, member) end
    end
    if #others == 0 then return empty(party) end
    party:set("members", others)
    notify(party.name, "party", { members = others })
  end,
}

job "forget_friend" {
  args = { list = "string", uid = "integer" },
  run = function(args) shared.hold(args.list):set(tostring(args.uid), nil) end,
}
