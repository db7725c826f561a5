behaviours = {
  'Collider': 'collider',
  'Contacts': 'contacts',
  'Geometry': 'geometry',
  'Room': 'room',
  'Space': 'space',
  'Tilemap': 'tilemap',
}

other_sources = files(
  'convex.c',
  'form.c',
  'geometry_math.c',
  'legend.c',
  'motion.c',
  'path.c',
  'players.c',
  'polygon.c',
  'sensors.c',
  'shape.c',
  'slopes.c',
  'spatial_hash.c',
  'sweep.c',
  'tilemap_grid.c',
  'tilemap_lint.c',
  'tilemap_prefabs.c',
  'tilemap_terrain.c',
)
