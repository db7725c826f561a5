#include "run/bot.h"

Bot bot_from_name(const char *name) {
  if (name && strcmp(name, "random") == 0) return BOT_RANDOM;
  if (name && strcmp(name, "first") == 0) return BOT_FIRST;
  return BOT_IDLE;
}

const Act *bot_choose(Bot bot, uint64_t seed, Game *game, Moves *moves) {
  if (bot == BOT_IDLE || !game_is_idle(game)) return NULL;
  moves->acts.count = 0;
  game_list_moves(game, moves);
  if (!moves->acts.count) return NULL;
  if (bot == BOT_FIRST) return moves->acts.items;
  /* Not the game's generator: replaying the acts without the bot must give the same game. */
  Random random = {~seed};
  random.state = random_next(&random) + (uint64_t)game->state.frame;
  return &moves->acts.items[random_below(&random, (uint32_t)moves->acts.count)];
}
