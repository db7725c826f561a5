/* A bot that is a Lua file. It is shown what a seat of its team would be. */
#pragma once

#include "engine/game/game.h"

typedef struct {
  bool has_act;
  Act act;
} ScriptChoice;

/* Whether the file loads, and has a `choose`. */
bool script_bot_check(Game *game, const char *file, Error *error);

/* `moves` are those of its side, whose team may be empty (side.h). */
bool script_bot_choose(Game *game, const char *file, Text team, const Moves *moves, Random random,
                       ScriptChoice *choice, Error *error);
