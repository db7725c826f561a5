behaviours = {
  'Minigame': 'minigame',
  'Multiplayer': 'multiplayer',
  'RememberScene': 'remember_scene',
}

other_sources = []
