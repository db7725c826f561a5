behaviours = {
  'TableValues': 'table_values',
}

other_sources = files(
  'dice.c',
  'table_row.c',
)
