-- The rules of connect four, with no looks. The engine and plain Lua both run this file.
local COLUMNS, ROWS = 7, 6
local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }
local Board = { values = { columns = { {}, {}, {}, {}, {}, {}, {} }, turn = "Red", count = 0 }, hooks = {}, actions = {} }

function Board.hooks.moves(self)
  local list = {}
  if self.result then return list end
  for column, discs in ipairs(self.columns) do
    if #discs < ROWS then list[#list + 1] = { action = "Drop", with = column, team = self.turn } end
  end
  return list
end

local function run(columns, team, column, row, across, up)
  local count = 0
  repeat
    count = count + 1
    local discs = columns[column + count * across]
  until not discs or discs[row + count * up] ~= team
  return count - 1
end

function Board.actions.Drop(self, column, team)
  local columns = self.columns
  local row = #columns[column] + 1
  columns[column][row] = team
  self.turn = team == "Red" and "Yellow" or "Red"
  self.count = self.count + 1
  for _, direction in ipairs(DIRECTIONS) do
    local across, up = direction[1], direction[2]
    if run(columns, team, column, row, across, up) + run(columns, team, column, row, -across, -up) >= 3 then
      self.result = team .. "Wins"
    end
  end
  if not self.result and self.count == COLUMNS * ROWS then self.result = "Draw" end
  if self.result then Game.Send(self.result) end
end

return Board
