/* Keeps chasers that have a `spacing` apart, in time that is proportional to their number.
 *
 * Two of them keep the mean of their spacings between their positions. None steps nearer than that
 * to another, and those that are nearer already move apart before they go on. */
#pragma once

#include "generated/components.h"

/* The move that a chaser makes in this frame in place of `wanted`. It is no faster than its speed.
 */
Vec2 swarm_steer(Game *game, const Chase *chase, Vec2 wanted);
