npc "dummy" { name = "Dummy" }
