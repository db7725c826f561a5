/* Bots play the people's side of a game. What one chooses depends only on the seed and the game's
 * state, so it plays the same game in a playtest, in a run, and after a rewind. */
#pragma once

#include "engine/game/game.h"

typedef enum { BOT_IDLE, BOT_FIRST, BOT_RANDOM } Bot;

/* BOT_IDLE for NULL. */
Bot bot_from_name(const char *name);

/* Its act for the next frame, or NULL. The act lies in `moves`, which is scratch space. */
const Act *bot_choose(Bot bot, uint64_t seed, Game *game, Moves *moves);
