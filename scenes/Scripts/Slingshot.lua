-- The sling. Drag back from it and let go: the stone flies the other way, faster for a longer pull.
local Sling = { values = { stones = 4, aiming = false, waited = 0, over = false }, on = {} }

local LONGEST_PULL, SHORTEST_PULL, REACH = 2.5, 0.4, 3
local SPEED_FOR_EACH_UNIT, GRAVITY = 10, 20
local RELOAD_SECONDS, LAST_CHANCE_SECONDS = 1, 6
local TRAIL_SPEED, KNOCK_SPEED, CRASH_SPEED = 10, 3, 10

-- The pointer as seen from the sling, no farther than the band stretches; and how far it really is.
local function pull_of(self, pointer)
  local x = pointer.position.x - self.entity.position.x
  local y = pointer.position.y - self.entity.position.y
  local length = math.sqrt(x * x + y * y)
  local share = length > LONGEST_PULL and LONGEST_PULL / length or 1
  return x * share, y * share, length
end

local function show_pull(x, y, aiming)
  Game.Find("Loaded").position = { x, y }
  Game.Find("Band").Shape.points = { { -0.55, 0 }, { x, y }, { 0.55, 0 } }
  local arc = Game.Find("Arc")
  arc.visible = aiming
  for index, dot in ipairs(arc.children) do
    local time = index * 0.06
    local flown = -SPEED_FOR_EACH_UNIT * time
    dot.position = { x * flown, y * flown + GRAVITY * time * time / 2 }
  end
end

local function shoot(self, x, y)
  local stone = Game.Spawn("Slingshot/Stone", self.entity.position)
  stone.RigidBody.velocity = { -x * SPEED_FOR_EACH_UNIT, -y * SPEED_FOR_EACH_UNIT }
  Game.Sound("Slingshot/twang.sound.json")
  Game.Find("Loaded").visible = false
  self.stones, self.waited = self.stones - 1, 0
end

local function aim(self)
  local pointer = Game.Pointer()
  local x, y, length = pull_of(self, pointer)
  if pointer.pressed and length <= REACH then
    self.aiming = true
    Game.Sound("Slingshot/stretch.sound.json")
  end
  if not self.aiming then return end
  if pointer.down then return show_pull(x, y, length >= SHORTEST_PULL) end
  self.aiming = false
  show_pull(0, 0, false)
  if length >= SHORTEST_PULL then shoot(self, x, y) end
end

local function leave_trail()
  for _, stone in ipairs(Game.FindAll("Stone")) do
    local velocity = stone.RigidBody.velocity
    if math.abs(velocity.x) + math.abs(velocity.y) > TRAIL_SPEED then
      Game.Find("Trail").Particles:BurstAt(stone.position)
    end
  end
end

function Sling.update(self, dt)
  leave_trail()
  if self.over then return end
  local loaded = Game.Find("Loaded")
  if loaded.visible then return aim(self) end
  self.waited = self.waited + dt
  if self.stones > 0 then
    loaded.visible = self.waited >= RELOAD_SECONDS
  elseif self.waited >= LAST_CHANCE_SECONDS then
    self.over = true
    Game.Send("Lost")
    Game.Sound("Slingshot/lost.sound.json")
  end
end

function Sling.on.Knock(self, speed, body)
  if speed <= KNOCK_SPEED then return end
  Game.Sound("Slingshot/knock.sound.json")
  Game.Find("Dust").Particles:BurstAt(body.worldPosition)
  if speed > CRASH_SPEED then Game.Find("Camera").Camera:Shake(0.2) end
end

function Sling.on.Popped(self, grub)
  Game.Spawn("Slingshot/Burst", grub.worldPosition)
  Game.Sound("Slingshot/pop.sound.json")
end

function Sling.on.Won(self)
  self.over = true
  show_pull(0, 0, false)
  Game.Find("Lost").Panel:Close()
  for index, star in ipairs(Game.Find("Stars").children) do
    if index <= self.stones + 1 then star.Shape.fill = "#FFD24A" end
  end
  Game.Sound("Slingshot/won.sound.json")
end

return Sling
