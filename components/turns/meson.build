behaviours = {
  'Roster': 'roster',
  'TurnOrder': 'turn_order',
  'TurnTaker': 'turn_taker',
}

other_sources = []
