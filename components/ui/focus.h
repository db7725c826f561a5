/* The focus: which of the Buttons with `byKeys` the keys would press. It is worked out from what
 * shows, so it never rests on a button that has gone, closed or been switched off. */
#pragma once

#include "generated/components.h"

/* NULL where `team` has no such button to press. */
Button *focus_find(const Game *game, Text team);

/* Where the input Left, Right, Up or Down would take the focus: to the nearest button that way, or
 * from the last round to the first. NULL where there is neither. */
Button *focus_neighbour(const Game *game, const Button *from, Text direction, Text team);

void focus_move(Game *game, Button *to, Text team);
