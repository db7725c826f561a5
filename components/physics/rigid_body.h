/* What joints and the solver ask of a RigidBody. */
#pragma once

#include "components/spatial/geometry_math.h"
#include "generated/components.h"

/* These keep every number in the solver finite. */
#define FASTEST_MOVE 1e4    /* units a second */
#define FASTEST_SPIN 5400.0 /* degrees a second: an eighth of a turn in a substep */

/* The same direction, at no more than the fastest speed. NaN counts as 0. */
Vec2 rigid_limit_velocity(Vec2 velocity);

/* The entity whose Dynamic or Kinematic RigidBody moves this one as a part of itself, which may be
 * this one; or NO_ENTITY. It works on documents too. */
Entity rigid_owner_of(const World *world, Entity entity);

/* What is under way now becomes the cause of its motion. */
void rigid_wake(Game *game, RigidBody *rigid);
