/* One choice of the search bot, by Monte Carlo tree search in a fork of the game. Each simulation
 * starts from a guess (engine/game/guess.h), follows the tree, and then plays on at random. */
#pragma once

#include "run/search/chooser.h"

enum { DEFAULT_THINK = 200 };

/* What it plays toward. Like conditions, it is good in one game and its later forks. */
typedef struct {
  Endings endings;
  bool has_score;
  Reading score;
  int32_t think; /* simulations */
  int32_t every; /* as a Chooser's */
} SearchAim;

typedef struct TreeSearch TreeSearch;

typedef Array(Act) Acts;

/* `side` is the bot's team, or empty (side.h), and `team` the one that moves now. It borrows `aim`.
 */
TreeSearch *tree_search_create(Game *game, const SearchAim *aim, Text side, Text team,
                               Random random);
void tree_search_destroy(TreeSearch *search);

/* Plays a few moves. True once it has chosen. */
bool tree_search_advance(TreeSearch *search);

/* Appends the acts that begin its move, for the game that it was created from. */
void tree_search_give_acts(TreeSearch *search, Game *game, Acts *acts);

bool tree_search_has_peeked(const TreeSearch *search);

/* Why a `hooks.guess` failed; NULL if none did. */
const char *tree_search_warning(const TreeSearch *search);
