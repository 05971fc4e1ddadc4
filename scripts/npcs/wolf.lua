npc "wolf" { name = "Wolf" }
