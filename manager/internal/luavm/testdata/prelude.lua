-- Runs before the cases, here and in lua5.1, so that both print results alike.
local function show(v, depth)
  if type(v) == "string" then
    v = v:gsub("[%w_.]+:%d+: ", "") -- the two differ in when they add a position
    return '"' .. v:gsub("[%c\128-\255]", function(c) return "\\" .. c:byte() end) .. '"'
  elseif type(v) == "number" then
    return v ~= v and "nan" or v == 0 and "0" or string.format("%.14g", v)
  elseif type(v) == "table" and depth < 4 then
    local parts = {}
    for k, item in pairs(v) do parts[#parts + 1] = show(k, depth + 1) .. "=" .. show(item, depth + 1) end
    table.sort(parts)
    return "{" .. table.concat(parts, ",") .. "}"
  end
  return (v == nil or type(v) == "boolean") and tostring(v) or type(v)
end

local function report(...)
  local parts = {}
  for i = 1, select("#", ...) do parts[i] = show((select(i, ...)), 0) end
  print(table.concat(parts, " "))
end

function case(fn) report(pcall(fn, 1, nil, "three")) end
function id(...) return ... end
function none() end
function try(fn) return select(2, pcall(fn)) end
function all(...)
  local found = {}
  for a, b, c in ... do found[#found + 1] = { a, b, c } end
  return found
end
