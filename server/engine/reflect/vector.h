/* Plane geometry. x grows to the right and y down; angles are degrees, clockwise on the screen.
 *
 * Everything here gives the same bits on every machine: it uses only operations that IEEE 754
 * defines exactly. A simulation must not call libm's sin, cos, pow or exp. */
#pragma once

#include <float.h>
#include <math.h>

#include "base/memory.h"

typedef struct {
  double x, y;
} Vec2;

typedef struct {
  Vec2 min, max;
} Rect;

static inline Vec2 vec2(double x, double y) { return (Vec2){x, y}; }
static inline Vec2 vec2_add(Vec2 a, Vec2 b) { return vec2(a.x + b.x, a.y + b.y); }
static inline Vec2 vec2_subtract(Vec2 a, Vec2 b) { return vec2(a.x - b.x, a.y - b.y); }
static inline Vec2 vec2_scale(Vec2 v, double by) { return vec2(v.x * by, v.y * by); }
static inline double vec2_dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
static inline double vec2_length(Vec2 v) { return sqrt(vec2_dot(v, v)); }
static inline double vec2_distance(Vec2 a, Vec2 b) { return vec2_length(vec2_subtract(a, b)); }
static inline bool vec2_equal(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }
static inline double vec2_cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
static inline bool vec2_is_zero(Vec2 v) { return v.x == 0 && v.y == 0; }

/* What overflowed becomes the largest number of its sign, and NaN becomes 0. */
static inline double saturated(double number) {
  if (isfinite(number)) return number;
  return isnan(number) ? 0 : copysign(DBL_MAX, number);
}

static inline Vec2 vec2_saturated(Vec2 v) { return vec2(saturated(v.x), saturated(v.y)); }

/* Exactly `to` when `fraction` reaches 1. */
static inline Vec2 vec2_lerp(Vec2 from, Vec2 to, double fraction) {
  return fraction >= 1 ? to : vec2_add(from, vec2_scale(vec2_subtract(to, from), fraction));
}

#define RADIANS_PER_DEGREE (M_PI / 180)

/* (cos, sin), exact at multiples of 90. */
Vec2 vec2_from_angle(double degrees);

/* The same for some quarter turns, and at most an eighth of a turn more or less in radians. */
Vec2 vec2_from_quarters(int32_t quarters, double radians);

static inline Vec2 vec2_rotated(Vec2 v, double degrees) {
  Vec2 turn = vec2_from_angle(degrees);
  return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

static inline Rect rect_around(Vec2 centre, Vec2 size) {
  Vec2 half = vec2(fabs(size.x) / 2, fabs(size.y) / 2);
  return (Rect){vec2_subtract(centre, half), vec2_add(centre, half)};
}

static inline Vec2 rect_size(Rect rect) { return vec2_subtract(rect.max, rect.min); }
static inline Vec2 rect_centre(Rect rect) { return vec2_lerp(rect.min, rect.max, 0.5); }
static inline bool rect_has_area(Rect rect) {
  return rect.max.x > rect.min.x && rect.max.y > rect.min.y;
}

/* With its edges. */
static inline bool rect_contains(Rect rect, Vec2 point) {
  return point.x >= rect.min.x && point.x <= rect.max.x && point.y >= rect.min.y &&
         point.y <= rect.max.y;
}

/* Edges count. */
static inline bool rect_intersects(Rect a, Rect b) {
  return a.min.x <= b.max.x && a.max.x >= b.min.x && a.min.y <= b.max.y && a.max.y >= b.min.y;
}

static inline Rect rect_union(Rect a, Rect b) {
  return (Rect){{MIN(a.min.x, b.min.x), MIN(a.min.y, b.min.y)},
                {MAX(a.max.x, b.max.x), MAX(a.max.y, b.max.y)}};
}

static inline Rect rect_at(Vec2 point) { return (Rect){point, point}; }
static inline Rect rect_between(Vec2 a, Vec2 b) { return rect_union(rect_at(a), rect_at(b)); }

static inline Rect rect_expanded(Rect rect, double by) {
  return (Rect){{rect.min.x - by, rect.min.y - by}, {rect.max.x + by, rect.max.y + by}};
}

/* Takes a point p to origin + x * p.x + y * p.y. */
typedef struct {
  Vec2 x, y, origin;
} Affine;

#define AFFINE_IDENTITY ((Affine){.x = {1, 0}, .y = {0, 1}})

/* Scales, then rotates, then moves. */
Affine affine_make(Vec2 position, double rotation, Vec2 scale);
Affine affine_combine(Affine outer, Affine inner);

static inline Vec2 affine_apply(Affine affine, Vec2 point) {
  return vec2_saturated(vec2_add(
      affine.origin, vec2_add(vec2_scale(affine.x, point.x), vec2_scale(affine.y, point.y))));
}

/* The point that `affine` takes to `point`; the origin where a scale of 0 leaves none. */
Vec2 affine_apply_inverse(Affine affine, Vec2 point);

/* The upright box around a transformed one. */
Rect affine_bounds(Affine affine, Rect rect);

/* The upright box around all that `affine` takes into `rect`. */
Rect affine_inverse_bounds(Affine affine, Rect rect);

/* A cast that is defined for every double: it truncates, clamps, and takes NaN to 0. */
static inline int32_t clamp_to_int(double number) {
  if (number > INT32_MIN && number < INT32_MAX) return (int32_t)number;
  return number > 0 ? INT32_MAX : number < 0 ? INT32_MIN : 0;
}
