-- Forgets a deleted character. The server erases the character's own values after this job,
-- but knows nothing of what the scripts keep in their table and in shared objects.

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
    -- There may be more friends than one hold takes, so each gets a job.
    for _, uid in ipairs(friends:keys()) do
      schedule("forget_friend", now(), { list = "friends:" .. uid, uid = gone.uid })
    end
    empty(friends)
  end,
}

job "forget_friend" {
  args = { list = "string", uid = "integer" },
  run = function(args) shared.hold(args.list):set(tostring(args.uid), nil) end,
}
