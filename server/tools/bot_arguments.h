/* The arguments that set up bots, which game_start, playtest and project_export share. */
#pragma once

#include "tools/name_warnings.h"

/* Copies those that the call has into a game's start, from which run/bots.h reads them. */
void call_read_bots(Call *call, json_t *start);

/* Warns of what names nothing in `until` and `score`. */
void call_check_bot_names(NameWarnings *warnings);
