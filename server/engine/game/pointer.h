/* The pointer: where the mouse or a finger is, and its button. Click, point and drag acts move it.
 * There is one, whatever the number of players. */
#pragma once

#include "engine/game/act.h"

typedef struct {
  bool is_down;
  bool was_pressed, was_released; /* in this frame; a click does both */
  Vec2 pressed_at;                /* where it last went down */
  uint32_t pressed_on;            /* the id of what a `point` put it down on, until it goes up */
  Cause cause;                    /* the act that last moved the pointer or its button */
  Rect area;                      /* of that act's picture, in a scene that pins something to it */
} PointerButton;

typedef struct {
  Vec2 position; /* in the world */
  PointerButton button;
} Pointer;

/* For rules that depend on it: a search then tells pointers apart, and game_explain takes the act
 * for the cause of what follows. */
Pointer pointer_read(const Game *game);

/* For the engine. */

/* Moves it as an act does whose position and entity are filled in. */
void pointer_apply(Game *game, const Act *act);

/* The drag that a `point` goes on with or ends, since an earlier one pressed on an entity. */
bool pointer_drags(const Game *game, const Act *point, Act *drag);
