#include "run/bots/refutation.h"

enum { DEEPEST = 64 };

static void open_choice(Refutation *refutation, Game *game, const Move *moves, size_t count) {
  OpenChoice choice = {refutation->snapshots.length, refutation->moves.count,
                       refutation->moves.count, .is_own = true};
  for (size_t i = 0; i < count; i++) {
    array_push(&refutation->moves, moves[i]);
    choice.is_own &= !refutation->has_rivals || moves[i].type != MOVE_ACT ||
                     act_concerns(game, refutation->team, moves[i].act.team);
  }
  game_save(game, &refutation->snapshots);
  array_push(&refutation->choices, choice);
}

void refutation_begin(Refutation *refutation, Chooser *chooser, const Move *move) {
  refutation->choices.count = refutation->moves.count = refutation->snapshots.length = 0;
  open_choice(refutation, chooser->game, move, 1);
}

/* A choice is settled by a move that suits whoever has it, or else by its last move. */
static RefutationResult settle(Refutation *refutation, bool is_lost) {
  for (; refutation->choices.count; refutation->choices.count--) {
    const OpenChoice *choice = &array_last(&refutation->choices);
    if (choice->is_own == is_lost && choice->next < refutation->moves.count)
      return REFUTATION_GOES_ON;
    refutation->moves.count = choice->first;
    refutation->snapshots.length = choice->snapshot;
  }
  return is_lost ? MOVE_LOSES : MOVE_HOLDS;
}

RefutationResult refutation_advance(Refutation *refutation, Chooser *chooser) {
  Game *game = chooser->game;
  OpenChoice *choice = &array_last(&refutation->choices);
  chooser_restore(chooser, refutation->snapshots.bytes + choice->snapshot);
  Random before = game->state.random;
  int ending = chooser_make(chooser, &refutation->moves.items[choice->next++]);
  if (game->state.random.state != before.state || --refutation->moves_left < 0 ||
      refutation->choices.count == DEEPEST)
    return REFUTATION_GAVE_UP;
  if (ending == NOT_ENDED) chooser_list(chooser, 0);
  if (ending != NOT_ENDED || !chooser->moves.count)
    return settle(refutation,
                  endings_worth(&chooser->endings, game->texts, ending, refutation->team) == 0);
  open_choice(refutation, game, chooser->moves.items, chooser->moves.count);
  return REFUTATION_GOES_ON;
}

void refutation_free(Refutation *refutation) {
  array_free(&refutation->choices);
  array_free(&refutation->moves);
  buffer_free(&refutation->snapshots);
}
