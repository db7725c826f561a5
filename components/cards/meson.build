behaviours = {
  'Card': 'card',
  'CardEffect': 'card_effect',
  'Deck': 'deck',
  'Hand': 'hand',
  'PlayZone': 'play_zone',
}

other_sources = files(
  'card_look.c',
  'card_secrets.c',
  'deck_columns.c',
  'deck_table.c',
  'dice.c',
  'hand_computer.c',
  'hand_input.c',
  'holder.c',
  'holder_look.c',
  'rules.c',
  'sides.c',
)
