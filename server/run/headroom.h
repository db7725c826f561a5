/* Whether the server has the memory to go on with a game. A game's own budget
 * (engine/game/budget.h) is the same on every machine. These answers are not, so they only ever end
 * a call, with `limit`, and leave the game as it is. */
#pragma once

#include "engine/game/game.h"

/* What the next frames may take, and what a fork takes while it is made. */
size_t headroom_to_step(const Game *game);
size_t headroom_to_copy(const Game *game);

bool headroom_check(size_t bytes, Error *error);

size_t headroom_for_texts(void); /* the bytes of texts that one game may have */

/* Whether the texts that a game has made, and that are not freed, leave room to go on. */
bool headroom_check_texts(const Game *game, Error *error);

/* Both checks, for a loop that steps a game. It looks only once enough work was done since
 * `*checked_at`, which begins as 0. */
bool headroom_check_often(const Game *game, uint64_t *checked_at, Error *error);
