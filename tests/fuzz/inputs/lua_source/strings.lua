local A = require "A.B" --[==[ Game.Spawn("No") ]] ]==]
Game.Sound('a\'b' .. [[c]]) x = "Value:k" y = "\