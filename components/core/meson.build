behaviours = {
  'Health': 'health',
  'MessageScope': 'message_scope',
  'Switch': 'switch',
  'Team': 'team',
  'Timer': 'timer',
  'Trigger': 'trigger',
}

other_sources = files(
  'format.c',
)
