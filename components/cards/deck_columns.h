/* Warnings about a Deck's table that makes cards, but likely not those that its author meant. A
 * sheet from another card tool names and orders its columns in its own way. */
#pragma once

#include "engine/game/component_api.h"

typedef struct {
  const Table *table;
  const char *name;
  int count_column, prefab_column; /* -1 for none */
  const bool *sets_property;       /* by column: on any of the cards */
} DeckColumns;

void deck_check_columns(const DeckColumns *columns, Check *check);
