/* A Solid is the form of something that stops a moving box: an upright box, a slope, which is a box
 * with one corner cut off, or a one-way floor, which is only a box's top. */
#pragma once

#include "components/spatial/geometry_math.h"

typedef struct {
  Rect box;
  Vec2 bevel; /* the width and height of what is cut off, with the signs of that corner; or zero */
  bool is_one_way;
} Solid;

static inline bool solid_is_slope(const Solid *solid) { return solid->bevel.x != 0; }

/* The positions at which `box`, which is relative to a position, meets the solid. */
static inline Solid solid_minkowski_diff(Solid solid, Rect box) {
  solid.box = rect_minkowski_diff(solid.box, box);
  return solid;
}

/* A slope that is turned so that no corner of its upright box is cut off becomes that box. */
static inline Solid solid_transformed(Solid solid, Affine affine) {
  Vec2 bevel = vec2_add(vec2_scale(affine.x, solid.bevel.x), vec2_scale(affine.y, solid.bevel.y));
  solid.bevel = MIN(fabs(bevel.x), fabs(bevel.y)) > EPSILON ? bevel : vec2(0, 0);
  solid.box = affine_bounds(affine, solid.box);
  return solid;
}

/* Where the slanted face meets the left or right side. */
static inline Vec2 slope_foot(const Solid *slope) {
  return vec2(slope->bevel.x < 0 ? slope->box.min.x : slope->box.max.x,
              (slope->bevel.y < 0 ? slope->box.min.y : slope->box.max.y) - slope->bevel.y);
}

static inline Vec2 slope_normal(const Solid *slope) {
  Vec2 bevel = slope->bevel;
  return vec2_with_length(vec2(copysign(bevel.y, bevel.x), copysign(bevel.x, bevel.y)), 1);
}

/* The y of the slanted face, or of its extension, at an x. */
static inline double slope_y_at(const Solid *slope, double x) {
  Vec2 foot = slope_foot(slope);
  return foot.y - (x - foot.x) * (slope->bevel.y / slope->bevel.x);
}

/* How far a point is behind the slanted face; negative in front of it. */
static inline double slope_depth(const Solid *slope, Vec2 point) {
  return vec2_dot(vec2_subtract(slope_foot(slope), point), slope_normal(slope));
}

/* Its 4 corners clockwise, or a slope's 3 to 5. Returns how many. */
enum { MOST_SOLID_CORNERS = 5 };
size_t solid_corners(const Solid *solid, Vec2 corners[MOST_SOLID_CORNERS]);
