/* The plane geometry that movement needs, beyond engine/reflect/vector.h. */
#pragma once

#include "engine/reflect/vector.h"

/* Smaller than any distance that a scene means, and larger than rounding error. Boxes that overlap
 * by less only touch. */
#define EPSILON 1e-7

#define EVERYWHERE ((Rect){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}})
#define NOWHERE ((Rect){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline bool vec2_is_near(Vec2 a, Vec2 b, double reach) {
  return vec2_distance(a, b) <= reach + EPSILON;
}

/* Zero stays zero. */
static inline Vec2 vec2_with_length(Vec2 v, double length) {
  double old = vec2_length(v);
  return old > 0 ? vec2(v.x / old * length, v.y / old * length) : v;
}

static inline Rect rect_moved(Rect rect, Vec2 by) {
  return (Rect){vec2_add(rect.min, by), vec2_add(rect.max, by)};
}

/* All that `box`, which is relative to a position, covers as that ranges over `positions`. */
static inline Rect rect_minkowski_sum(Rect positions, Rect box) {
  return (Rect){vec2_add(positions.min, box.min), vec2_add(positions.max, box.max)};
}

/* The reverse: the positions at which `box` intersects `other`. */
static inline Rect rect_minkowski_diff(Rect other, Rect box) {
  return (Rect){vec2_subtract(other.min, box.max), vec2_subtract(other.max, box.min)};
}

static inline Rect rect_intersection(Rect a, Rect b) {
  return (Rect){{MAX(a.min.x, b.min.x), MAX(a.min.y, b.min.y)},
                {MIN(a.max.x, b.max.x), MIN(a.max.y, b.max.y)}};
}

static inline bool rect_is_empty(Rect rect) {
  return !(rect.min.x <= rect.max.x && rect.min.y <= rect.max.y);
}

static inline bool rect_encloses(Rect outer, Rect inner) {
  return rect_contains(outer, inner.min) && rect_contains(outer, inner.max);
}

/* The point of a box that is nearest to `point`. */
static inline Vec2 rect_nearest(Rect rect, Vec2 point) {
  return vec2(MIN(MAX(point.x, rect.min.x), rect.max.x), MIN(MAX(point.y, rect.min.y), rect.max.y));
}

/* Whether the line between two points intersects a box, and after what fraction of its length. */
bool segment_enters(Vec2 from, Vec2 to, Rect box, double *fraction);

double segment_distance(Vec2 a, Vec2 b, Vec2 point);

/* Whether the lines from a to b and from c to d come within EPSILON of each other. */
bool segments_intersect(Vec2 a, Vec2 b, Vec2 c, Vec2 d);
