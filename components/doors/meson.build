behaviours = {
  'Door': 'door',
}

other_sources = []
