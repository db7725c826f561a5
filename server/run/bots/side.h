/* A bot's side of a game: one team, or with an empty team every team that people play. */
#pragma once

#include "engine/game/game.h"

/* Replaces `moves->acts` with the side's. A move that anyone may make is a team's only while that
 * team has the turn or moves of its own, or where the team is Player. */
void side_list_moves(const Game *game, Text team, Moves *moves);

/* False for a button that belongs to nobody, such as "Play again", which is left to people. */
bool side_may_make(const Game *game, Text team, const Act *act);

/* The team that a side plays as, given its moves. Empty where they name none. */
Text side_to_move(Text team, const Moves *moves);
