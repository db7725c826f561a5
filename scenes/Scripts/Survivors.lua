-- The slain drop gems, and every few gems make the hero's wand faster.
local GEMS_A_LEVEL = 10
local FASTEST = 0.15

local Rules = { values = { level = 1, gems = 0 }, on = {} }

-- The view shakes while a wound is fresh.
function Rules.update(self)
  local health = Game.Find("Hero").Health
  if health.invincibleLeft > 0.85 * health.invincibleTime then Game.Find("Camera").Camera:Shake(0.2) end
end

function Rules.on.Slain(self, foe)
  Game.Spawn("Survivors/Gem", foe.worldPosition)
  Game.Sound("Survivors/slain.sound.json")
end

function Rules.on.GemTaken(self, hero, gem)
  Game.Destroy(gem)
  self.gems = self.gems + 1
  if self.gems < GEMS_A_LEVEL then
    Game.Sound("Survivors/gem.sound.json")
    return
  end
  self.gems = 0
  self.level = self.level + 1
  hero.Shooter.interval = math.max(hero.Shooter.interval * 0.9, FASTEST)
  hero.Health:Heal(1)
  Game.Send("LevelUp")
  Game.Sound("Survivors/level.sound.json")
end

return Rules
