-- Connect Four. `hooks.moves` says what may be done, and the engine does the rest: it takes the
-- clicks, lights up the open columns, and refuses whatever is not listed.
local COLUMNS, ROWS = 7, 6
local COLORS = { Red = "#EF4A4A", Yellow = "#FFD23F" }
local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

-- Each column lists its discs from the bottom. `result` is set when the game is over.
local Board = { values = { columns = { {}, {}, {}, {}, {}, {}, {} }, turn = "Red" }, hooks = {}, actions = {} }

function Board.hooks.moves(self)
  local list = {}
  if self.result then return list end
  for column, discs in ipairs(self.columns) do
    if #discs < ROWS then
      list[#list + 1] = { action = "Drop", with = column, team = self.turn, click = "Column " .. column }
    end
  end
  return list
end

-- How many of a team's discs follow a cell in one direction.
local function run(columns, team, column, row, across, up)
  local count = 0
  repeat
    count = count + 1
    local discs = columns[column + count * across]
  until not discs or discs[row + count * up] ~= team
  return count - 1
end

local function is_full(columns)
  for column = 1, COLUMNS do
    if #columns[column] < ROWS then return false end
  end
  return true
end

local function hole(column, row) return Game.Find("Column " .. column).children[row] end

local function announce(words, color)
  local status = Game.Find("Status").Text
  status.value, status.color = words, color
end

local function finish(self, result, words, color, sound)
  self.result = result
  announce(words, color)
  Game.Find("Again").active = true
  Game.Sound(sound)
  Game.Send(result)
end

function Board.actions.Drop(self, column, team)
  local discs = self.columns[column]
  local row = #discs + 1
  discs[row] = team
  self.turn = team == "Red" and "Yellow" or "Red"
  hole(column, row).Shape.fill = COLORS[team]
  local last = Game.Find("Last").Shape
  last.offset, last.fill = { column, -row }, "#00000050"
  Game.Sound("ConnectFour/drop.sound.json")
  announce(self.turn .. " to play", COLORS[self.turn])

  for _, direction in ipairs(DIRECTIONS) do
    local across, up = direction[1], direction[2]
    local back, on = run(self.columns, team, column, row, -across, -up), run(self.columns, team, column, row, across, up)
    if back + 1 + on >= 4 then
      for step = -back, on do hole(column + step * across, row + step * up).Shape.stroke = "#FFFFFF" end
      return finish(self, team .. "Wins", team .. " wins!", COLORS[team], "ConnectFour/win.sound.json")
    end
  end
  if is_full(self.columns) then finish(self, "Draw", "It's a draw", "#FFFFFF", "ConnectFour/draw.sound.json") end
end

return Board
