-- What may be put on what. Each zone's `values` say whether it is a foundation.
local Rules = {hooks = {}, values = {isFoundation = false}}
local RED = {Hearts = true, Diamonds = true}

function Rules.hooks.accepts(self, entity)
  local card, top = entity.Card, self.entity.PlayZone.top
  if self.isFoundation then
    if not card.isTop then return false, "Cards go to a foundation one at a time." end
    if not top then return card.value == 1, "A foundation begins with an ace." end
    return card.kind == top.Card.kind and card.value == top.Card.value + 1,
      "A foundation goes up in one suit."
  end
  if not top then return card.value == 13, "Only a king may fill an empty column." end
  return RED[card.kind] ~= RED[top.Card.kind] and card.value == top.Card.value - 1,
    "A column goes down, red on black and black on red."
end

return Rules
