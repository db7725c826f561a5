behaviours = {
  'Attack': 'attack',
  'DamageOnTouch': 'damage_on_touch',
  'Shooter': 'shooter',
}

other_sources = files(
  'combat.c',
)
