behaviours = {
  'Timer': 'timer',
}

other_sources = files(
)
