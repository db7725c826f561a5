#include "engine/reflect/vector.h"

/* Taylor series, good to the last bit or two within an eighth of a turn. */
static Vec2 from_small_angle(double radians) {
  double square = radians * radians, cosine = 1, sine = 1;
  for (int n = 18; n > 0; n -= 2) {
    cosine = 1 - cosine * square / (n * (n - 1));
    sine = 1 - sine * square / (n * (n + 1));
  }
  return vec2(cosine, sine * radians);
}

Vec2 vec2_from_angle(double degrees) {
  degrees = fmod(degrees, 360); /* exact, by its definition */
  double quarters = floor(degrees / 90 + 0.5);
  return vec2_from_quarters(clamp_to_int(quarters), (degrees - 90 * quarters) * RADIANS_PER_DEGREE);
}

Vec2 vec2_from_quarters(int32_t quarters, double radians) {
  Vec2 unit = from_small_angle(radians);
  switch (quarters & 3) {
  case 1: return vec2(-unit.y, unit.x);
  case 2: return vec2(-unit.x, -unit.y);
  case 3: return vec2(unit.y, -unit.x);
  default: return unit;
  }
}

Affine affine_make(Vec2 position, double rotation, Vec2 scale) {
  Vec2 unit = rotation == 0 ? vec2(1, 0) : vec2_from_angle(rotation);
  return (Affine){vec2_scale(unit, scale.x), vec2_scale(vec2(-unit.y, unit.x), scale.y), position};
}

Affine affine_combine(Affine outer, Affine inner) {
  Affine turn = {.x = outer.x, .y = outer.y};
  return (Affine){affine_apply(turn, inner.x), affine_apply(turn, inner.y),
                  affine_apply(outer, inner.origin)};
}

Vec2 affine_apply_inverse(Affine affine, Vec2 point) {
  double determinant = affine.x.x * affine.y.y - affine.x.y * affine.y.x;
  if (determinant == 0) return vec2(0, 0);
  Vec2 offset = vec2_subtract(point, affine.origin);
  return vec2_saturated(vec2((offset.x * affine.y.y - offset.y * affine.y.x) / determinant,
                             (offset.y * affine.x.x - offset.x * affine.x.y) / determinant));
}

Rect affine_bounds(Affine affine, Rect rect) {
  Vec2 corners[] = {rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}};
  Vec2 first = affine_apply(affine, corners[0]);
  Rect bounds = {first, first};
  for (size_t i = 1; i < COUNT_OF(corners); i++) {
    Vec2 corner = affine_apply(affine, corners[i]);
    bounds = rect_union(bounds, rect_at(corner));
  }
  return bounds;
}

Rect affine_inverse_bounds(Affine affine, Rect rect) {
  Vec2 corners[] = {rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}};
  Vec2 first = affine_apply_inverse(affine, corners[0]);
  Rect bounds = {first, first};
  for (size_t i = 1; i < COUNT_OF(corners); i++) {
    Vec2 corner = affine_apply_inverse(affine, corners[i]);
    bounds = rect_union(bounds, rect_at(corner));
  }
  return bounds;
}
