/* Save slots: a game's flags and variables, kept in the journal from one run to the next.
 *
 * A slot is read once, into a run's start, so the run replays the same whatever the slot holds
 * later. Only that run writes to it: never a fork, a test or a playtest. */
#pragma once

#include "project/journal/journal.h"
#include "run/run.h"

/* Lays the `flags` and `variables` of `start` over the slot's. A slot that is new is empty. */
bool save_slot_read(Journal *journal, const char *slot, json_t *start, Error *error);

/* Keeps them as they are at the frame that the run is at. The run is ready. */
bool save_slot_write(Journal *journal, const Run *run, Error *error);

/* Writes the members `flags` and `variables`. */
void game_write_stores(JsonWriter *writer, const Game *game);
