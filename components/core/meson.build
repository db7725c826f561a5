behaviours = {
  'Health': 'health',
  'Lifetime': 'lifetime',
  'MessageScope': 'message_scope',
  'Properties': 'properties',
  'Spawner': 'spawner',
  'Team': 'team',
  'Timer': 'timer',
  'Wire': 'wire',
}

other_sources = files(
  'format.c',
  'spawner_lint.c',
)
