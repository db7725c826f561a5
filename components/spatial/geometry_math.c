#include "components/spatial/geometry_math.h"

/* Narrows a segment's range of fractions to those within `min` and `max` on one axis. */
static bool clip_axis(double from, double to, double min, double max, double *first, double *last) {
  if (from == to) return from >= min && from <= max;
  double a = (min - from) / (to - from), b = (max - from) / (to - from);
  *first = MAX(*first, MIN(a, b));
  *last = MIN(*last, MAX(a, b));
  return *first <= *last;
}

bool segment_enters(Vec2 from, Vec2 to, Rect box, double *fraction) {
  double last = 1;
  *fraction = 0;
  return clip_axis(from.x, to.x, box.min.x, box.max.x, fraction, &last) &&
         clip_axis(from.y, to.y, box.min.y, box.max.y, fraction, &last);
}

double segment_distance(Vec2 a, Vec2 b, Vec2 point) {
  Vec2 along = vec2_subtract(b, a);
  double ahead = vec2_dot(vec2_subtract(point, a), along);
  return vec2_distance(point, ahead > 0 ? vec2_lerp(a, b, ahead / vec2_dot(along, along)) : a);
}

/* Whether c and d are on opposite sides of the line through a and b. */
static bool straddles(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  Vec2 along = vec2_subtract(b, a);
  return vec2_cross(along, vec2_subtract(c, a)) * vec2_cross(along, vec2_subtract(d, a)) < 0;
}

bool segments_intersect(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  if (!rect_intersects(rect_expanded(rect_between(a, b), EPSILON), rect_between(c, d)))
    return false;
  if (straddles(a, b, c, d) && straddles(c, d, a, b)) return true;
  return segment_distance(a, b, c) <= EPSILON || segment_distance(a, b, d) <= EPSILON ||
         segment_distance(c, d, a) <= EPSILON || segment_distance(c, d, b) <= EPSILON;
}
