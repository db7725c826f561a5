behaviours = {
  'Camera': 'camera',
  'Sprite': 'sprite',
}

other_sources = files(
)
