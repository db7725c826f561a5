/* Integrates a Body's motion apart from its entity, so that a walk can be tried out first. */
#pragma once

#include "components/spatial/sweep.h"

#define GRAVITY 20.0 /* units a second, each second */

typedef struct {
  Vec2 position, velocity;
  Entity ground;   /* what it stands on */
  Entity last_hit; /* the last thing that stopped it */
} BodyState;

/* Advances `state` by one frame. With `is_real` the entity moves too. */
void body_integrate(Game *game, const Body *body, const Mover *mover, BodyState *state,
                    bool is_real);

/* Which side something solid is right against: -1 for its left, 1 for its right, 0 for neither. */
double body_wall_side(const Game *game, Entity entity);

/* Whether it goes against gravity. */
static inline bool body_is_rising(const Body *body) {
  return body->gravity_scale < 0 ? body->velocity.y > 0 : body->velocity.y < 0;
}

/* The upward velocity that lifts the body `height` units. */
double body_jump_velocity(const Body *body, double height);

/* The entity's Body if that keeps it on the ground, so that it can only be steered sideways. */
Body *body_that_falls(const Game *game, Entity entity);
