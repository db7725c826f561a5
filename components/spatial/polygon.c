#include "components/spatial/polygon.h"

#include <string.h>

#define FARTHEST_POINT 1e6

/* Some of a polygon's points, in a loop. */
typedef struct {
  const Vec2 *points;
  uint8_t corners[MAX_POLYGON_POINTS];
  size_t count;
} Ring;

/* `index` wraps round. */
static Vec2 ring_at(const Ring *ring, size_t index) {
  return ring->points[ring->corners[index % ring->count]];
}

static void ring_remove(Ring *ring, size_t index) {
  memmove(ring->corners + index, ring->corners + index + 1, --ring->count - index);
}

/* Above 0 where the way from a through b to c bends clockwise on the screen. */
static double bend(Vec2 a, Vec2 b, Vec2 c) {
  return vec2_cross(vec2_subtract(b, a), vec2_subtract(c, b));
}

/* Drops each corner that lies on the line between its neighbours. */
static void drop_flat_corners(Ring *ring) {
  for (size_t i = ring->count; i-- > 0 && ring->count > 2;)
    if (segment_distance(ring_at(ring, i + ring->count - 1), ring_at(ring, i + 1),
                         ring_at(ring, i)) <= EPSILON)
      ring_remove(ring, i);
}

static bool check_sides(const Ring *ring, Error *error) {
  for (size_t i = 0; i < ring->count; i++) {
    for (size_t j = i + 2; j < ring->count - (i == 0); j++) {
      Vec2 a = ring_at(ring, i), b = ring_at(ring, i + 1);
      Vec2 c = ring_at(ring, j), d = ring_at(ring, j + 1);
      if (segments_intersect(a, b, c, d))
        return error_set(error, ERROR_INVALID_ARGUMENT,
                         "The polygon crosses itself: its side from [%g, %g] to [%g, %g] meets the "
                         "one from [%g, %g] to [%g, %g]. List the points in their order round its "
                         "edge.",
                         a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y);
    }
  }
  return true;
}

static bool ring_make(PointSpan points, Ring *ring, Error *error) {
  if (points.count < 3 || points.count > MAX_POLYGON_POINTS)
    return error_set(error, points.count < 3 ? ERROR_INVALID_ARGUMENT : ERROR_LIMIT,
                     "A Polygon needs from 3 to %d `points`, as [[0, -1], [1, 1], [-1, 1]], and "
                     "this has %zu.",
                     MAX_POLYGON_POINTS, points.count);
  *ring = (Ring){.points = points.items, .count = points.count};
  for (size_t i = 0; i < points.count; i++) {
    ring->corners[i] = (uint8_t)i;
    if (vec2_length(points.items[i]) > FARTHEST_POINT)
      return error_set(error, ERROR_LIMIT, "A polygon's points must be within %.0f of its entity.",
                       FARTHEST_POINT);
  }
  drop_flat_corners(ring);
  if (ring->count < 3)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "The polygon has no area: its points lie on one line. For a thin wall use a "
                     "Box.");
  return check_sides(ring, error);
}

bool polygon_check(PointSpan points, Error *error) {
  Ring ring;
  return ring_make(points, &ring, error);
}

static void make_clockwise(Ring *ring) {
  double area = 0;
  for (size_t i = 1; i + 1 < ring->count; i++)
    area += bend(ring_at(ring, 0), ring_at(ring, i), ring_at(ring, i + 1));
  for (size_t i = 0, j = ring->count - 1; area < 0 && i < j; i++, j--) {
    uint8_t corner = ring->corners[i];
    ring->corners[i] = ring->corners[j];
    ring->corners[j] = corner;
  }
}

/* Whether the triangle of three corners in a row, from `first`, can be cut off. */
static bool is_ear(const Ring *ring, size_t first) {
  Vec2 a = ring_at(ring, first), b = ring_at(ring, first + 1), c = ring_at(ring, first + 2);
  if (bend(a, b, c) <= 0) return false;
  for (size_t i = 3; i < ring->count; i++) {
    Vec2 point = ring_at(ring, first + i);
    if (bend(a, b, point) >= 0 && bend(b, c, point) >= 0 &&
        (bend(c, a, point) >= 0 || segment_distance(c, a, point) <= EPSILON))
      return false;
  }
  return true;
}

/* The ear with the shortest cut, which keeps slivers rare. The count of corners if there is none.
 */
static size_t best_ear(const Ring *ring) {
  size_t best = ring->count;
  double shortest = INFINITY;
  for (size_t i = 0; i < ring->count; i++) {
    double cut = vec2_distance(ring_at(ring, i), ring_at(ring, i + 2));
    if (cut >= shortest || !is_ear(ring, i)) continue;
    shortest = cut;
    best = i;
  }
  return best;
}

/* Adds `other` to `part`, if they share a side and are together still convex and small enough. */
static bool join(const Vec2 *points, PolygonPart *part, const PolygonPart *other) {
  if (part->count + other->count - 2 > CONVEX_CORNERS) return false;
  for (int i = 0; i < part->count; i++) {
    for (int j = 0; j < other->count; j++) {
      if (part->corners[i] != other->corners[(j + 1) % other->count] ||
          other->corners[j] != part->corners[(i + 1) % part->count])
        continue;
      PolygonPart both = {0};
      for (int k = 1; k < part->count; k++)
        both.corners[both.count++] = part->corners[(i + k) % part->count];
      for (int k = 1; k < other->count; k++)
        both.corners[both.count++] = other->corners[(j + k) % other->count];
      for (int k = 0; k < both.count; k++)
        if (bend(points[both.corners[k]], points[both.corners[(k + 1) % both.count]],
                 points[both.corners[(k + 2) % both.count]]) <= EPSILON)
          return false;
      *part = both;
      return true;
    }
  }
  return false;
}

/* Ear clipping. Each triangle takes in the earlier parts beside it that it can. */
size_t polygon_split(PointSpan points, PolygonPart parts[static MAX_POLYGON_POINTS]) {
  Ring ring;
  if (!ring_make(points, &ring, NULL)) return 0;
  make_clockwise(&ring);
  size_t count = 0;
  for (size_t ear; ring.count >= 3 && (ear = best_ear(&ring)) < ring.count;) {
    PolygonPart part = {.count = 3};
    for (size_t i = 0; i < 3; i++) part.corners[i] = ring.corners[(ear + i) % ring.count];
    ring_remove(&ring, (ear + 1) % ring.count);
    drop_flat_corners(&ring);
    for (size_t i = count; i-- > 0;)
      if (join(points.items, &part, &parts[i])) parts[i] = parts[--count];
    parts[count++] = part;
  }
  return count;
}
