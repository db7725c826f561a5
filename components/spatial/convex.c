#include "components/spatial/convex.h"

enum { MOST_CAST_STEPS = 40 };

#define CAST_TOLERANCE 1e-9

Convex convex_transformed(const Convex *convex, Affine affine) {
  Convex result = {.count = convex->count};
  if (convex->radius > 0) result.radius = saturated(convex->radius * vec2_length(affine.x));
  bool is_mirrored = vec2_cross(affine.x, affine.y) < 0;
  for (int i = 0; i < convex->count; i++)
    result.corners[is_mirrored ? convex->count - 1 - i : i] =
        affine_apply(affine, convex->corners[i]);
  return result;
}

Rect convex_bounds(const Convex *convex) {
  Rect bounds = rect_at(convex->corners[0]);
  for (int i = 1; i < convex->count; i++) bounds = rect_union(bounds, rect_at(convex->corners[i]));
  return rect_expanded(bounds, convex->radius);
}

double convex_reach(const Convex *convex, Vec2 direction) {
  double reach = -INFINITY;
  for (int i = 0; i < convex->count; i++)
    reach = MAX(reach, vec2_dot(convex->corners[i], direction));
  return reach + convex->radius;
}

static Vec2 next_corner(const Convex *convex, int index) {
  return convex->corners[index + 1 < convex->count ? index + 1 : 0];
}

static Gap reversed(Gap gap) { return (Gap){gap.distance, vec2_scale(gap.normal, -1)}; }

/* The side of `a` that the corners of `b` are farthest outside of. */
static Gap widest_side(const Convex *a, const Convex *b, Vec2 offset) {
  Gap widest = {-INFINITY, {0, -1}};
  for (int i = 0; i < a->count; i++) {
    Vec2 side = vec2_subtract(next_corner(a, i), a->corners[i]);
    if (vec2_is_zero(side)) continue;
    Gap gap = {INFINITY, vec2_with_length(vec2(side.y, -side.x), 1)};
    for (int j = 0; j < b->count; j++) {
      Vec2 way = vec2_subtract(vec2_add(b->corners[j], offset), a->corners[i]);
      gap.distance = MIN(gap.distance, vec2_dot(way, gap.normal));
    }
    if (gap.distance > widest.distance) widest = gap;
  }
  return widest;
}

/* The shortest way from a side of `a` to a corner of `b`. */
static Vec2 shortest_way(const Convex *a, const Convex *b, Vec2 offset) {
  Vec2 shortest = {INFINITY, INFINITY};
  for (int i = 0; i < a->count; i++) {
    Vec2 side = vec2_subtract(next_corner(a, i), a->corners[i]);
    for (int j = 0; j < b->count; j++) {
      Vec2 way = vec2_subtract(vec2_add(b->corners[j], offset), a->corners[i]);
      double ahead = vec2_dot(way, side);
      if (ahead > 0)
        way = vec2_subtract(way, vec2_scale(side, MIN(ahead / vec2_dot(side, side), 1)));
      if (vec2_dot(way, way) < vec2_dot(shortest, shortest)) shortest = way;
    }
  }
  return shortest;
}

Gap convex_gap(const Convex *a, const Convex *b, Vec2 offset) {
  Vec2 back = vec2_scale(offset, -1);
  Gap gap = widest_side(a, b, offset), other = reversed(widest_side(b, a, back));
  if (other.distance > gap.distance) gap = other;
  if (gap.distance >= 0 || gap.distance == -INFINITY) {
    Vec2 way = shortest_way(a, b, offset), other_way = vec2_scale(shortest_way(b, a, back), -1);
    if (vec2_dot(other_way, other_way) < vec2_dot(way, way)) way = other_way;
    /* A side's normal is exact, where a short way's direction is mostly rounding error. */
    if (vec2_length(way) > MAX(gap.distance, 0) + CAST_TOLERANCE)
      gap.normal = vec2_with_length(way, 1);
    gap.distance = vec2_length(way);
  }
  gap.distance -= a->radius + b->radius;
  return gap;
}

/* The gap is a convex function of time, so Newton's method never steps past the first touch. */
bool convex_cast(const Convex *a, const Convex *b, Vec2 move, double margin, Impact *impact) {
  double fraction = 0;
  for (int step = 0; step < MOST_CAST_STEPS && fraction <= 1; step++) {
    Gap gap = convex_gap(a, b, vec2_scale(move, fraction));
    if (gap.distance <= margin + (step ? CAST_TOLERANCE : 0)) {
      *impact = (Impact){fraction, gap.normal};
      return true;
    }
    double closing = -vec2_dot(move, gap.normal);
    if (!(closing > 0)) return false;
    fraction += (gap.distance - margin) / closing;
  }
  return false;
}
