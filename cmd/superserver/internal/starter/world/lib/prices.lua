-- Files in lib/ run only when a script or a test asks: require("prices").

---@type table<string, integer>
local prices = { bread = 2, cake = 5 }

return prices
