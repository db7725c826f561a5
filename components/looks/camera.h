/* Whether a part of the world is on screen. */
#pragma once

#include "generated/components.h"

/* Whether any of a box of the world is in view: of a Camera that shows, or with none of a MapFrame.
 * With neither the view fits the scene, and so holds everything. */
bool camera_sees(const Game *game, Rect box);

/* How many times as high as wide a unit of the world is painted. */
double camera_stretch(const Game *game);
