behaviours = {
  'Camera': 'camera',
  'Light': 'light',
  'MapFrame': 'map_frame',
  'Music': 'music',
  'Particles': 'particles',
  'Screen': 'screen',
  'Shape': 'figure',
  'Sprite': 'sprite',
  'Tween': 'tween',
}

other_sources = files('particles_draw.c', 'particles_preset.c', 'sprite_animation.c', 'tween_target.c')
