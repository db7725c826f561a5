behaviours = {
  'Bar': 'bar',
  'Button': 'button',
  'Camera': 'camera',
  'Counter': 'counter',
  'Panel': 'panel',
  'Sprite': 'sprite',
  'Text': 'label',
}

other_sources = files(
)
