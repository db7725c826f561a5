behaviours = {
  'Camera': 'camera',
  'MapFrame': 'map_frame',
  'Sprite': 'sprite',
}

other_sources = []
