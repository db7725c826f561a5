behaviours = {
  'Health': 'health',
  'Lifetime': 'lifetime',
  'MessageScope': 'message_scope',
  'Minigame': 'minigame',
  'Multiplayer': 'multiplayer',
  'RememberScene': 'remember_scene',
  'Spawner': 'spawner',
  'Switch': 'switch',
  'TableValues': 'table_values',
  'Team': 'team',
  'Timer': 'timer',
  'Trigger': 'trigger',
  'Wire': 'wire',
}

other_sources = files(
  'format.c',
  'spawner_review.c',
  'table_row.c',
)
