-- Counts the moves and the cards on the foundations, which are this entity's children.
local Score = {values = {moves = 0, home = 0}, on = {}}

function Score.on.Moved(self, card, zone)
  self.moves, self.home = self.moves + 1, 0
  for _, pile in ipairs(self.entity.children) do self.home = self.home + pile.PlayZone.count end
  if zone.parent == self.entity then self.entity.Particles:BurstAt(zone.worldPosition) end
  if self.home < 52 then return end
  Game.Sound("Klondike/won.sound.json")
  Game.Send("Victory")
end

return Score
