test("shared.list pages through a prefix in both directions", function(t)
  for _, name in ipairs { "lot:b", "lot:a", "lot:c", "lots" } do t:shared(name):set("price", 1) end
  local ana = t:join("ana")
  t:equal(ana:event("list", {}).reply, { "lot:a", "lot:b", "lot:c" })
  t:equal(ana:event("list", { after = "lot:a", limit = 1, descending = false }).reply, { "lot:b" })
  t:equal(ana:event("list", { after = "lot:c", descending = true }).reply, { "lot:b", "lot:a" })

  t:equal(ana:event("list", { descending = "false" }).reason, "script_error")
  t:contains(t:errors()[1], "descending must be true or false")
end)
