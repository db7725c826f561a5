behaviours = {
  'MapFrame': 'map_frame',
  'Properties': 'properties',
  'Tilemap': 'tilemap',
}

other_sources = files(
  'tilemap_grid.c',
)
