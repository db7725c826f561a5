-- Star Catch: move the basket under the stars, and keep it from under the bombs.
local Catch = {
  -- The Script's `values` in the scene may set any of these.
  values = { goal = 8, lives = 3, score = 0, wait = 1.2, lastX = 0, falling = {} },
  inputs = { "Left", "Right" },
}

local EDGE, TOP, RIM, GROUND = 7, -5, 3.1, 4
local BASKET_SPEED, BASKET_REACH = 9, 1.25

local function clamp(x)
  return math.max(-EDGE, math.min(EDGE, x))
end

-- A star is never further from the last than the basket can go in time.
function Catch:drop()
  local isBomb = self.score > 1 and Game.Random(4) == 1
  local x = clamp(self.lastX + Game.Random(-4, 4))
  if not isBomb then self.lastX = x end
  local entity = Game.Spawn(isBomb and "Arcade/Bomb" or "Arcade/Star", { x, TOP }, self.entity)
  table.insert(self.falling, { entity = entity, isBomb = isBomb })
  self.wait = 1
end

function Catch:finish(words)
  local banner = Game.Find("Banner")
  banner.Text.value = words
  banner.visible = true
  self.endsIn = 1.2
end

function Catch:gain()
  self.score = self.score + 1
  Game.Sound(self.score < self.goal and "Arcade/catch.wav" or "Arcade/win.wav")
  if self.score >= self.goal then self:finish("YOU WIN!") end
end

function Catch:lose()
  self.lives = self.lives - 1
  Game.Sound("Arcade/miss.wav")
  if self.lives <= 0 then self:finish("GAME OVER") end
end

-- Moves one thing down. True once it has been caught or has landed.
function Catch:fall(thing, basketX, dt)
  local at = thing.entity.position
  local wasAbove = at.y < RIM
  at.y = at.y + (3 + self.score * 0.25) * dt
  local isCaught = wasAbove and at.y >= RIM and math.abs(at.x - basketX) <= BASKET_REACH
  if isCaught and not thing.isBomb then
    self:gain()
  elseif isCaught or (at.y >= GROUND and not thing.isBomb) then
    self:lose()
  end
  return isCaught or at.y >= GROUND
end

function Catch:update(dt)
  if self.endsIn then
    self.endsIn = self.endsIn - dt
    if self.endsIn > 0 then return end
    -- With no score given, the minigame takes the value named `score`.
    if self.score >= self.goal then Game.WinMinigame() else Game.LoseMinigame() end
    self.endsIn = 60
    return
  end

  local basket = Game.Find("Basket").position
  local way = (Game.Input("Right") and 1 or 0) - (Game.Input("Left") and 1 or 0)
  if way ~= 0 then basket.x = clamp(basket.x + way * BASKET_SPEED * dt) end

  self.wait = self.wait - dt
  if self.wait <= 0 then self:drop() end
  for i = #self.falling, 1, -1 do
    if self:fall(self.falling[i], basket.x, dt) then
      Game.Destroy(table.remove(self.falling, i).entity)
    end
  end
end

return Catch
