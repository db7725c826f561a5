/* Between two stops a patrol with a clear way only adds a stride to its position. It leaves that to
 * this system and sleeps, so a frame touches 24 bytes of it and a crowd stays in the cache.
 *
 * A glide ends, and the patrol wakes in time for that frame's move, after its last stride, when the
 * walls change, when anything else moves its entity, and in a frame that is being explained. */
#pragma once

#include "generated/components.h"

void patrol_batch_add(Game *game, Component *patrol, Vec2 stride, int32_t until);
void patrol_batch_remove(Game *game, const Component *patrol);
bool patrol_batch_has(const Game *game, const Component *patrol);
