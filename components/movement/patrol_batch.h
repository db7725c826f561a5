/* Moves unobstructed patrols in one tight loop. Between stops and walls such a patrol only adds a
 * stride to its position, so it sleeps and leaves that to the batch, which reads 24 bytes for it a
 * frame.
 *
 * A patrol leaves the batch, and wakes in time for that frame's move, after its last stride, when
 * the walls change, when anything else moves its entity, and in a frame that is being explained. */
#pragma once

#include "generated/components.h"

/* `until` is the frame of the last stride. It may decline, and then the patrol stays awake. */
void patrol_batch_add(Game *game, Component *patrol, Vec2 stride, int32_t until);
void patrol_batch_remove(Game *game, const Component *patrol);
bool patrol_batch_has(const Game *game, const Component *patrol);
