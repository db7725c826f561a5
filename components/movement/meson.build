behaviours = {
  'Body': 'body',
  'Chase': 'chase',
  'Gliding': 'patrol_batch',
  'GridMovement': 'grid_movement',
  'Knockbacks': 'knockbacks',
  'Maze': 'maze',
  'Patrol': 'patrol',
  'Player': 'player',
  'Pushable': 'pushable',
  'Swarm': 'swarm',
  'Switch': 'switch',
  'Walks': 'walks',
}

other_sources = files(
  'cells.c',
  'platformer.c',
  'player_control.c',
  'push.c',
  'route.c',
  'target.c',
  'unit_turn.c',
  'walk_offers.c',
)
