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

/* What the body would stand on at a position, or NO_ENTITY. */
Entity body_ground_at(const Game *game, const Body *body, const Mover *mover, Vec2 position);

/* The upward velocity that lifts the body `height` units. */
double body_jump_velocity(const Body *body, double height);

/* The entity's Body if that keeps it on the ground, so that it can only be steered sideways. */
Body *body_that_falls(const Game *game, Entity entity);
