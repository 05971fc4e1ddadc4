-- shared.list, with the options that a test gives.

event "list" {
  waits = true,
  run = function(_, options)
    local names = {}
    for i, object in ipairs(shared.list("lot:", options)) do names[i] = object.name end
    return names
  end,
}
