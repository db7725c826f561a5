#include "run/bots/side.h"

#include "engine/game/seat.h"

static bool has_the_turn(const Game *game, Text team) {
  return !team || text_same(game->texts, team, TEXT_PLAYER) || seat_turn(game, team).is_own;
}

bool side_may_make(const Game *game, Text team, const Act *act) {
  return act->type != ACT_CLICK || !act->is_listed_last || has_the_turn(game, team) ||
         entity_team(game->world, act->entity);
}

static void list_for(const Game *game, Text team, Moves *moves) {
  moves->team = team;
  moves->acts.count = 0;
  game_list_moves(game, moves);
}

void side_list_moves(const Game *game, Text team, Moves *moves) {
  if (has_the_turn(game, team)) {
    list_for(game, team, moves);
    return;
  }
  list_for(game, text_of(game->texts, "(no team)"), moves);
  size_t anyones = moves->acts.count, kept = 0;
  list_for(game, team, moves);
  if (moves->acts.count > anyones)
    array_each (act, &moves->acts)
      if (side_may_make(game, team, act)) moves->acts.items[kept++] = *act;
  moves->acts.count = kept;
}

Text side_to_move(Text team, const Moves *moves) {
  for (size_t i = 0; !team && i < moves->acts.count; i++) team = moves->acts.items[i].team;
  return team;
}
