-- Does random things to `self`, the same for the same `seed`, and notes all that it sees in `seen`.
local S = { values = { seen = 0, a = { 1, 2, 3 }, b = { x = { y = {} } } }, actions = {} }

local KEYS = { "a", "b", "c", "x", "", "a longer key", "[5]", "$entity", "[", "é\n", 1, 2, 3, 4, 7, 0, -1,
  2.0, 1.5, 1e300, 1 << 60, true, false }
local SCALARS = { 0, 1, -7, 1 << 47, -(1 << 47), math.mininteger, 0.5, 3.0, -0.0, 1 / 3, 1e-9, 2.0 ^ 70, true,
  false, "", "X", "sixsix", "seven77", 'q"\\\t\1é', ("long"):rep(40) }

function S.twice(self, n) return 2 * n end

function S.actions.Touch(self, n) self.touched = { n, self.touched and self.touched[1] } end

local function is_list(t)
  local count = 0
  for key in pairs(t) do
    count = count + 1
    if key ~= count then return false end
  end
  return true
end

local function play(self, salt)
  local state, seen, held = self.seed * 7919 + Game.Frame() * 104729 + salt, self.seen, {}
  local function random(n)
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 33) % n + 1
  end
  local function see(...)
    for i = 1, select("#", ...) do
      local value = select(i, ...)
      for _, byte in ipairs({ (type(value) .. tostring(value)):byte(1, 40) }) do seen = (seen * 31 + byte) % 1000000007 end
    end
  end
  local function key() return random(30) == 1 and self.entity or KEYS[random(#KEYS)] end
  local function some_table()
    if #held > 0 and random(5) == 1 then return held[random(#held)] end
    local t = self
    for _ = 1, random(8) do
      local inner = t[key()]
      if type(inner) == "table" then t = inner end
    end
    held[#held + 1] = t
    return t
  end
  local function holds(outer, t, depth)
    if outer == t or depth > 5 then return true end
    for _, inner in pairs(outer) do
      if type(inner) == "table" and holds(inner, t, depth + 1) then return true end
    end
  end
  local function value(into, depth)
    local kind = random(12)
    if kind == 1 then return self.entity end
    if kind == 2 then return self.entity.position end
    if kind <= 5 then
      local t = some_table()
      if depth == 0 and t ~= self and not holds(t, into, 0) then return t end
    elseif kind <= 8 and depth < 2 then
      local t, as_list = {}, random(2) == 1
      for i = 1, random(8) == 1 and 40 or random(4) - 1 do t[as_list and i or key()] = value(into, depth + 1) end
      held[#held + 1] = t
      return t
    end
    return SCALARS[random(#SCALARS)]
  end

  local LISTS = {
    function(t) table.insert(t, value(t, 0)) end,
    function(t) table.insert(t, random(#t + 1), value(t, 0)) end,
    function(t) see(table.remove(t)) end,
    function(t) see(table.remove(t, random(#t + 1))) end,
    function(t) table.sort(t, function(a, b) return tostring(a) < tostring(b) end) end,
    function(t) table.move(t, 2, #t, 1) end,
    function(t) see(table.unpack(t)) see(rawlen(t), (pcall(table.concat, t))) end,
    function(t) for i = #t, random(#t + 1), -1 do t[i] = nil end end,
  }
  local OTHERS = {
    function(t) t[key()] = value(t, 0) end,
    function(t) t[key()] = value(t, 0) end,
    function(t) t[key()] = nil end,
    function(t) rawset(t, key(), value(t, 0)) end,
    function(t) see(t[key()], rawget(t, key()), t ~= self and getmetatable(t), t == some_table()) end,
    function(t) for k, v in pairs(t) do see(k, v) end end,
    function(t) for i, v in ipairs(t) do see(i, v) end end,
    function(t) see(next(t, key())) end,
    function(t) local a, b = key(), key() t[a], t[b] = t[b], t[a] end,
    function(t) for k in pairs(t) do if t ~= self and random(3) == 1 then t[k] = nil end end end,
    function(t) if t ~= self then setmetatable(t, { __index = { q = 1 } }) see(t.q) setmetatable(t, nil) end end,
    function(t) see(self:twice(2), rawget(self, "twice"), (pcall(function() t[nil] = 1 end))) end,
    function() if salt == 0 and random(4) == 1 then Game.Do(self.entity, "Touch", random(9)) end end,
    function(t) if salt == 0 and random(3) == 1 then Game.Do("Helper", "Help", self.entity) end end,
  }
  local MISTAKES = {
    function(t) t.f = print end,
    function(t) t[key()] = 0 / 0 end,
    function(t) t.loop = { t } end,
    function(t) t[{}] = 1 end,
    function(t) t[("k"):rep(255)] = 1 end,
    function(t) t.bytes = "\255" end,
    function(t) setmetatable(t, {}) end,
    function(t) t.part = self.entity.Script end,
    function(t) for _ = 1, 26 + random(8) do t.deep = {} t = t.deep end end,
    function(t) t.big = ("x"):rep(1 << 20) end,
    function() self.entity = nil end,
    function() error("no") end,
  }

  -- Before any write, even a list with holes has the length that it always had.
  see(#some_table(), #some_table())
  for _ = 1, random(7) - 1 do
    local t = some_table()
    if random(250) == 1 then
      MISTAKES[random(#MISTAKES)](t)
      break
    elseif random(3) == 1 and is_list(t) then
      LISTS[random(#LISTS)](t)
    else
      OTHERS[random(#OTHERS)](t)
    end
  end
  self.seen = seen
end

function S.update(self) play(self, 0) end

-- The helper and its caller trade tables, which stay the same ones until each call ends.
function S.actions.Help(self, caller)
  local theirs = caller.Script.values
  self.mine = { n = (self.mine and self.mine.n or 0) + 1, kept = self.mine and self.mine.kept or { 1 } }
  if self.mine.n % 3 == 0 then theirs.c = self.mine.kept end
  self.last = theirs.touched
  self.seen = theirs.seen
end

return S
