/* Bots play the people's side of a game, or some of its teams. What they choose depends only on the
 * seed and the game's state, so they play the same game in a playtest, in a run, after a rewind and
 * in an exported page. They use no threads, clock or I/O. They are built in bots/.
 *
 * A game's start names them, with `bot` or `bots`, and `until`, `think`, `score` and `every`. */
#pragma once

#include "engine/game/game.h"

typedef struct Bots Bots;

/* For a game that has just begun. `*bots` is NULL where the start names none that ever acts. */
bool bots_create(Bots **bots, Game *game, const json_t *start, uint64_t seed, Error *error);

/* For a fork of their game. This and `bots_destroy` take NULL. */
Bots *bots_copy(const Bots *bots);
void bots_destroy(Bots *bots);

/* Thinks a little about the game's next frame. True once the choice is made. How the thinking is
 * divided makes no difference to the choice. */
bool bots_think(Bots *bots, Game *game);

/* Finishes thinking, and gives the acts for that frame. They last until `bots_forget`. */
const Act *bots_acts(Bots *bots, Game *game, size_t *count);

/* Call it whenever the game has changed. It takes NULL. */
void bots_forget(Bots *bots);

/* A bot whose script has failed makes no more acts until this is called. It takes NULL. */
void bots_revive(Bots *bots);

/* Tells the game's observer of a script that failed as they thought. */
void bots_warn(Bots *bots, Game *game);

/* Whether each plays one team, beside whoever plays the others. */
bool bots_play_teams(const Bots *bots);

/* Whether a search has seen, or at the start would see, secrets that no `hooks.guess` makes up. */
bool bots_have_peeked(const Bots *bots);

/* Whether a bot of a team has something to choose from now. */
bool bots_have_moves(Bots *bots, Game *game);

/* Whether one has, and people have nothing but buttons. It takes NULL. */
bool bots_alone_may_move(Bots *bots, Game *game);

/* Changes a start for a game whose log has its bots' acts. Their teams stay taken over. */
void bots_retire(json_t *start);

/* A built-in bot's name as it is properly spelled; any other as it is. */
const char *bot_proper_name(const char *name);
