-- Connect Four. `hooks.moves` says what may be done, and the engine does the rest: it takes the
-- clicks, lights up the open columns, and refuses whatever is not listed.
local ROWS = 6
local COLORS = { Red = "#EF4A4A", Yellow = "#FFD23F" }
local FRAMES, STARRED = { Red = 1, Yellow = 2 }, 2 -- of discs.svg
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

local function hole(column, row) return Game.Find("Column " .. column).children[row] end

local function announce(words, color)
  local status = Game.Find("Status")
  status.Text.value, status.Text.color = words, color
  status.Tween:Play()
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
  hole(column, row).Sprite.frame = FRAMES[team]
  hole(column, row).Tween:Play() -- only its picture falls, so the next move need not wait
  Game.Sound("ConnectFour/drop.sound.json")
  announce(self.turn .. " to play", COLORS[self.turn])

  for _, direction in ipairs(DIRECTIONS) do
    local across, up = direction[1], direction[2]
    local back, on = run(self.columns, team, column, row, -across, -up), run(self.columns, team, column, row, across, up)
    if back + 1 + on >= 4 then
      for step = -back, on do
        local winner = hole(column + step * across, row + step * up)
        winner.Sprite.frame = FRAMES[team] + STARRED
        self.entity.Particles:BurstAt(winner.worldPosition)
      end
      return finish(self, team .. "Wins", team .. " wins!", COLORS[team], "ConnectFour/win.sound.json")
    end
  end
  if #Board.hooks.moves(self) == 0 then finish(self, "Draw", "It's a draw", "#FFFFFF", "ConnectFour/draw.sound.json") end
end

return Board
