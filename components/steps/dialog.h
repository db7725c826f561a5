/* The dialogue box. A scene has one; a slot that wants it while it is in use waits for it. */
#pragma once

#include "components/steps/runner.h"

/* The whole of SHOW_DIALOG. */
void dialog_show(Runner *runner, const ShowDialogStep *step);

/* Reads Interact, Up and Down. */
void dialog_update(Game *game, Dialog *box);
bool dialog_wants(const Dialog *box, Text input);

Verdict dialog_choose(Game *game, Dialog *box, Value choice);
void dialog_list_moves(const Game *game, const Dialog *box, Moves *moves);

Value dialog_reading(const Game *game, const Dialog *box);
void dialog_draw(const Game *game, const Dialog *box, DrawList *list);
