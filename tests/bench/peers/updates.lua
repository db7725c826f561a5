-- lua5.4 updates.lua SCRIPT COUNT FRAMES: calls a script's `update` on plain tables.
local script, count, frames = dofile(arg[1]), tonumber(arg[2]), tonumber(arg[3])
local selves, update = {}, script.update
for i = 1, count do
  selves[i] = {}
  for key, value in pairs(script.values) do selves[i][key] = value end
end
local start = os.clock()
for _ = 1, frames do
  for i = 1, count do update(selves[i], 1 / 60) end
end
print(('{"seconds": %.6f, "x": %.17g}'):format(os.clock() - start, selves[count].x))
