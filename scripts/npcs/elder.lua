npc "elder" { name = "Maren" }
