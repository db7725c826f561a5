/* What the keys' focus (focus.h) needs to know of a Button. */
#pragma once

#include "generated/components.h"

/* Whether it shows, and a press by `team` would work. */
bool button_is_ready(const Game *game, const Button *button, Text team);
