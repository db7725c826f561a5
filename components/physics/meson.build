behaviours = {
  'Joint': 'joint',
  'Physics': 'physics',
  'RigidBody': 'rigid_body',
}

other_sources = files(
  'actors.c',
  'advance.c',
  'constraints.c',
  'fixtures.c',
  'hits.c',
  'islands.c',
  'touches.c',
)
