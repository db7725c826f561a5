/* A Lua file as a bot: its function `choose(self, moves, team)`. */
#pragma once

#include "components/lua/module.h"

bool bot_script_choose(Game *game, BotQuestion *question, Error *error);
