/* A Form is the exact outline of an entity's Collider, turned and scaled with the entity: a box, a
 * circle or a polygon, as convex parts. A Shape (shape.h) has only the upright box around it. */
#pragma once

#include "components/spatial/polygon.h"
#include "components/spatial/shape.h"

/* It is good until the end of the frame, or the Collider's next change. */
typedef struct {
  Affine affine;
  size_t count; /* of its parts */
  Convex whole; /* the one part of a box or a circle, before `affine` */
  const Vec2 *points;
  const PolygonPart *parts;
  Vec2 offset; /* of the points */
} Form;

/* With its entity at `position` in the world. One with no Collider has its default box, and a
 * polygon that is not valid is the box around its points. */
Form form_at(const Game *game, Entity entity, Vec2 position);

/* Where the entity is now, as queries see it: the Shape's box unless that `has_form`. */
Form form_of_shape(const Game *game, const Shape *shape);

/* Keeps the parts of a polygon, which `form_at` otherwise works out in each call. */
void form_refresh(Game *game, Collider *collider);

Convex form_part(const Form *form, size_t index);
Rect form_bounds(const Form *form);

/* `convex_cast` at each of its parts: the first impact. */
bool form_cast(const Form *form, const Convex *other, Vec2 move, double margin, Impact *impact);

/* Whether `other` is within `margin` of it. A point is a circle of radius 0. */
static inline bool form_touches(const Form *form, const Convex *other, double margin) {
  return form_cast(form, other, vec2(0, 0), margin, &(Impact){0});
}
