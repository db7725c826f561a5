/* Queries on the shape of a Geometry. Points are in world coordinates, so the rotation and scale
 * of the entity and its ancestors count. A shape includes its edge. A Point and a Polyline have no
 * inside: what is on them is in them. */
#pragma once

#include "generated/components.h"

bool geometry_contains(const Game *game, const Geometry *geometry, Vec2 point);

/* Whether any point of the straight line between two points is in the shape. */
bool geometry_intersects(const Game *game, const Geometry *geometry, Vec2 from, Vec2 to);

/* Whether the entity is in the shape, or crossed it in its move of this frame or else the last one.
 */
bool geometry_holds(Game *game, const Geometry *geometry, Entity entity);

/* Where an entity that is sent to the shape stands: the first point of a Polyline, a point inside a
 * Polygon, and otherwise its entity's position. */
Vec2 geometry_anchor(const Game *game, const Geometry *geometry);

/* The path along the shape: at least one point, in `game->scratch`. The path of a
 * closed shape goes round its edge, and ends with its first point again. */
PointSpan geometry_path(const Game *game, const Geometry *geometry);

double path_length(PointSpan path);
