behaviours = {
  'Minigame': 'minigame',
  'Multiplayer': 'multiplayer',
  'RememberScene': 'remember_scene',
  'Trigger': 'trigger',
}

other_sources = []
