/* Shows a person the declared moves that are theirs to make: lights up what can be clicked, dragged
 * or dropped on, and draws a button for each move that has no gesture. For view.c. */
#pragma once

#include "engine/draw/view.h"

/* Fills the list's `gestures`, before the tree is walked. */
void gestures_gather(DrawList *list, const Game *game);

/* Draws on the current entity, after its own hooks. Returns whether the pointer can take hold of
 * it. */
bool gestures_draw_entity(DrawList *list, const Game *game);

/* After the walk. A click on a button is a `choose` act. */
void gestures_draw_buttons(DrawList *list, const Game *game);
