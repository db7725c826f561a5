/* The input actions (Left, Jump) that a scene uses, so that a page can name their keys and give a
 * touch screen buttons for them. */
#pragma once

#include "base/json_writer.h"
#include "engine/world/world.h"

typedef struct {
  Text action;
  bool is_shortcut; /* the pointer can do the same, so it needs no button */
} Control;

struct Controls {
  const Game *game;
  Array(Control) items;
};

/* For `controls` hooks. A name that is empty, or no input action, is left out. */
void controls_add(Controls *controls, Text action);
void controls_add_shortcut(Controls *controls, Text action);

/* Writes the members `controls` ({action, isShortcut} for each that the top scene uses)
 * and `held` (the actions that are down). */
void controls_write(JsonWriter *writer, const Game *game);
