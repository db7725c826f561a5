-- lua5.4 connect_four.lua RULES GAMES: plays random games by those rules, and prints JSON.
Game = { Send = function() end }
local Board, games = dofile(arg[1]), tonumber(arg[2])
math.randomseed(1)

local start, moves, red_wins = os.clock(), 0, 0
for _ = 1, games do
  local self = { columns = { {}, {}, {}, {}, {}, {}, {} }, turn = "Red", count = 0 }
  repeat
    local list = Board.hooks.moves(self)
    local move = list[math.random(#list)]
    Board.actions[move.action](self, move.with, move.team)
  until self.result
  moves = moves + self.count
  if self.result == "RedWins" then red_wins = red_wins + 1 end
end
print(('{"seconds": %f, "moves": %f, "redWins": %f}'):format(os.clock() - start, moves / games, red_wins / games))
