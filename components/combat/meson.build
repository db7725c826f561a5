behaviours = {
  'Attack': 'attack',
  'DamageOnTouch': 'damage_on_touch',
  'Selectable': 'selectable',
  'Shooter': 'shooter',
}

other_sources = files(
  'combat.c',
)
