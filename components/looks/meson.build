behaviours = {
  'Camera': 'camera',
  'MapFrame': 'map_frame',
  'Music': 'music',
  'Screen': 'screen',
  'Shape': 'figure',
  'Sprite': 'sprite',
}

other_sources = files('sprite_animation.c')
