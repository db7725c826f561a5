behaviours = {
  'Door': 'door',
  'Passage': 'transition',
}

other_sources = []
