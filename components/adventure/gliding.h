/* Between two stops a patrol with a clear way only adds a stride to its position. It leaves that to
 * this system and sleeps, so a frame touches 24 bytes of it and a crowd stays in the cache.
 *
 * A glide ends, and the patrol wakes in time for that frame's move, after its last stride, when the
 * walls change, and when anything else moves its entity. */
#pragma once

#include "generated/components.h"

void gliding_begin(Game *game, Part *patrol, Vec2 stride, int32_t until);
void gliding_end(Game *game, const Part *patrol);
bool gliding_has(const Game *game, const Part *patrol);
