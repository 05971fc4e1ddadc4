npc "guard" { name = "Hild" }
