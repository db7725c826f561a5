behaviours = {
  'Bar': 'bar',
  'Button': 'button',
  'Counter': 'counter',
  'Panel': 'panel',
  'Text': 'label',
}

other_sources = files('focus.c')
