/* The dialogue box that SHOW_DIALOG opens: its input, its choices and its drawing. A scene has one
 * box; a script that wants it while it is in use waits. */
#pragma once

#include "components/steps/runner.h"

/* Reads Interact, Up and Down. */
void dialog_update(Game *game, Dialog *box);
bool dialog_wants(const Dialog *box, Text input);

/* Whether a line shows and can be answered, which it can't in a pause. */
bool dialog_is_waiting(const Game *game);

Verdict dialog_choose(Game *game, Dialog *box, Value choice);
void dialog_list_moves(const Game *game, const Dialog *box, Moves *moves);

Value dialog_reading(const Game *game, const Dialog *box);
void dialog_draw(const Game *game, const Dialog *box, DrawList *list);
