local Tally = { values = { ticks = 0, rolls = {} }, actions = {}, on = {}, inputs = { "Fire" } }

function Tally.start(self)
  self.boss = Game.Find("Boss")
  self.wolf = Game.Row("Beasts", "Wolf").Health
end

function Tally.update(self, dt)
  self.ticks = self.ticks + 1
  local _, pressed = Game.Input("Fire")
  if pressed then Game.Do(self.boss, "Damage", 1) end
  self.entity.position.x = math.sin(Game.Time()) + dt
end

function Tally.on.Beat(self, count)
  table.insert(self.rolls, Game.Random(1, 100))
  Game.SetVariable("Beats", Game.Variable("Beats") + 1)
  if count % 2 == 0 then Game.Spawn("Orc", { count, 4 }) end
  local orcs = Game.FindAll("Orc")
  if #orcs > 2 then Game.Destroy(orcs[1]) end
  Game.SetFlag("Odd", not Game.Flag("Odd"))
  print(string.format("beat %d in frame %d", count, Game.Frame()))
end

function Tally.actions.Ring(self, times)
  Game.Sound("Village/bell.wav")
  Game.Send("Rang", times)
end

return Tally
