/* Moves a box until something solid stops it. However long the move, nothing is passed through.
 *
 * A box that already overlaps something may slide along it or leave it, but goes no deeper. One
 * whose centre is inside something is free of it until it is out. */
#pragma once

#include "components/spatial/solid.h"
#include "components/spatial/space.h"

/* The box that moves, and what stops it. */
typedef struct {
  Entity entity;
  Rect box; /* relative to its world position; no larger than the entity's own */
  Text layer;
  uint32_t stopped_by; /* SHAPE_WALL, and perhaps SHAPE_BLOCKER */
  Text ignored_team;   /* a shot flies through its own side */
  Entity ignored;      /* it passes through this, and all inside it */
  double down;         /* 1 or -1, the way in y that it falls; 0 if it does not */
  bool passes_one_way; /* as on a ladder */
} Mover;

Mover mover_of(const Game *game, Entity entity);

typedef struct {
  Vec2 end;
  double fraction; /* of the move; 1 if nothing stopped it */
  Entity blocker;  /* NO_ENTITY if nothing did */
  Vec2 normal;     /* of the face that it hit */
} Sweep;

Sweep sweep(const Game *game, const Mover *mover, Vec2 from, Vec2 to);

/* The same past nothing but one shape's Collider, as if that were solid. */
Sweep sweep_past(const Game *game, const Mover *mover, Vec2 from, Vec2 to, const Shape *shape);

/* The same as `sweep`, but a mover that falls, and goes straight sideways, follows the ground up
 * and down slopes. Whatever stops it then counts as an upright wall. */
Sweep sweep_walk(const Game *game, const Mover *mover, Vec2 from, Vec2 to);

/* What the mover would stand on at a position, as the blocker of a very short fall. */
Sweep sweep_to_ground(const Game *game, const Mover *mover, Vec2 position);

static inline bool sweep_hit_slope(Sweep stop) { return stop.normal.x != 0 && stop.normal.y != 0; }

/* Where a move at this velocity has been stopped by a RigidBody, pushes that. */
void sweep_push(Game *game, const Mover *mover, Sweep stop, Vec2 velocity);

/* Moves the entity by `offset` in the world, sliding along whatever it hits. */
void sweep_slide(Game *game, const Mover *mover, Vec2 offset);
