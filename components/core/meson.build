behaviours = {
  'Health': 'health',
  'Lifetime': 'lifetime',
  'MessageScope': 'message_scope',
  'Spawner': 'spawner',
  'Switch': 'switch',
  'TableValues': 'table_values',
  'Team': 'team',
  'Timer': 'timer',
  'Trigger': 'trigger',
}

other_sources = files(
  'format.c',
  'table_row.c',
)
