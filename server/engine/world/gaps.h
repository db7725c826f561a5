/* A search tries walks, and one move at a time while the game is idle. What can make other play
 * matter notes that here, and the search then tries real time too, or says that it does not know.
 * The notes travel in the flags of `Reads`, and add nothing to a position. */
#pragma once

#include "engine/world/world.h"

typedef enum {
  /* Something keeps the game busy in this frame, and does not keep a player from moving. */
  GAP_SCENERY_MOVES = 1 << 16,
  GAP_RULES_MOVE = 1 << 17, /* it can block, touch or send */

  /* There were moves in such a frame. */
  GAP_HASTE = 1 << 18,
  GAP_RACE = 1 << 19,

  GAP_PLACES = 1 << 20,   /* it can matter where a player stands, or which way it comes */
  GAP_KEYS = 1 << 21,     /* a script can tell keys that are held, or down together */
  GAP_UNLISTED = 1 << 22, /* a script reads an input that no move gives */

  ALL_GAPS = 0x7F << 16,
} SearchGap;

static inline void world_note_gap(const World *world, SearchGap gap) {
  if (world->reads) world->reads->flags |= gap;
}
