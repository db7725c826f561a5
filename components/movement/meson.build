behaviours = {
  'Body': 'body',
  'Chase': 'chase',
  'Gliding': 'patrol_batch',
  'GridMovement': 'grid_movement',
  'Patrol': 'patrol',
  'Player': 'player',
  'Pushable': 'pushable',
  'Switch': 'switch',
  'Walks': 'walks',
}

other_sources = files(
  'cells.c',
  'player_control.c',
  'route.c',
  'target.c',
  'unit_turn.c',
)
