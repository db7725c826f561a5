behaviours = {
  'Card': 'card',
  'CardEffect': 'card_effect',
  'Deck': 'deck',
  'Hand': 'hand',
  'PlayZone': 'play_zone',
}

other_sources = files(
  'card_draw.c',
  'card_guess.c',
  'card_redaction.c',
  'carry.c',
  'classic_face.c',
  'dealing.c',
  'deck_columns.c',
  'deck_table.c',
  'hand_ai.c',
  'hand_input.c',
  'holder.c',
  'holder_draw.c',
  'play_rules.c',
  'sides.c',
)
