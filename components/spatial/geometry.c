/* Geometry: a named shape for scripts and doors to test against and to walk along. */
#include "generated/geometry.h"

#include <assert.h>

#include "components/spatial/geometry.h"
#include "components/spatial/geometry_math.h"
#include "components/spatial/motion.h"
#include "engine/draw/draw.h"

enum { ELLIPSE_POINTS = 48 };

static bool is_closed(const Geometry *geometry) {
  return geometry->shape != GEOMETRY_SHAPE_POLYLINE && geometry->shape != GEOMETRY_SHAPE_POINT;
}

static Vec2 on_ellipse(Vec2 size, size_t index) {
  Vec2 unit = vec2_from_angle(360.0 * (double)index / ELLIPSE_POINTS);
  return vec2(unit.x * size.x / 2, unit.y * size.y / 2);
}

/* A shape's corners in its own coordinates, worked out singly so that a query allocates nothing. */
typedef struct {
  const Geometry *geometry;
  PointSpan points;
  size_t count;
} Outline;

static Outline outline_of(const Game *game, const Geometry *geometry) {
  static const Vec2 origin = {0, 0};
  PointSpan points = text_points(game->texts, geometry->points);
  if (geometry->shape == GEOMETRY_SHAPE_RECTANGLE) return (Outline){geometry, .count = 4};
  if (geometry->shape == GEOMETRY_SHAPE_ELLIPSE)
    return (Outline){geometry, .count = ELLIPSE_POINTS};
  if (geometry->shape == GEOMETRY_SHAPE_POINT || !points.count) points = (PointSpan){&origin, 1};
  return (Outline){geometry, points, points.count};
}

/* `index` wraps round. */
static Vec2 outline_corner(const Outline *outline, size_t index) {
  assert(outline->count);
  index %= outline->count;
  if (outline->points.items) return outline->points.items[index];
  if (outline->geometry->shape == GEOMETRY_SHAPE_ELLIPSE)
    return on_ellipse(outline->geometry->size, index);
  Rect box = rect_around(vec2(0, 0), outline->geometry->size);
  return vec2(index == 1 || index == 2 ? box.max.x : box.min.x, index < 2 ? box.min.y : box.max.y);
}

static PointSpan outline_path(const Outline *outline, Affine affine, Arena *arena) {
  size_t count = outline->count + is_closed(outline->geometry);
  Vec2 *points = arena_new(arena, Vec2, count);
  for (size_t i = 0; i < count; i++) points[i] = affine_apply(affine, outline_corner(outline, i));
  return (PointSpan){points, count};
}

/* Whether an edge passes the height of `y`, and if so at which x. */
static bool edge_passes(Vec2 a, Vec2 b, double y, double *x) {
  if ((a.y > y) == (b.y > y)) return false;
  *x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
  return true;
}

static bool outline_intersects(const Outline *outline, Affine to_world, Vec2 from, Vec2 to) {
  bool closed = is_closed(outline->geometry), is_inside = false;
  size_t edges = closed || outline->count == 1 ? outline->count : outline->count - 1;
  Vec2 a = affine_apply(to_world, outline_corner(outline, 0));
  for (size_t i = 1; i <= edges; i++) {
    Vec2 b = affine_apply(to_world, outline_corner(outline, i));
    double x;
    if (segments_intersect(a, b, from, to)) return true;
    if (edge_passes(a, b, to.y, &x) && x > to.x) is_inside = !is_inside;
    a = b;
  }
  return closed && is_inside;
}

bool geometry_intersects(const Game *game, const Geometry *geometry, Vec2 from, Vec2 to) {
  Affine to_world = entity_to_world(game->world, geometry->base.entity);
  if (geometry->shape == GEOMETRY_SHAPE_ELLIPSE) {
    /* An ellipse is a circle of radius 1 in other coordinates, unless it is flat. */
    Affine circle = {vec2_scale(to_world.x, geometry->size.x / 2),
                     vec2_scale(to_world.y, geometry->size.y / 2), to_world.origin};
    if (vec2_cross(circle.x, circle.y) != 0)
      return segment_distance(affine_apply_inverse(circle, from), affine_apply_inverse(circle, to),
                              vec2(0, 0)) <= 1 + EPSILON;
  }
  Outline outline = outline_of(game, geometry);
  return outline_intersects(&outline, to_world, from, to);
}

bool geometry_contains(const Game *game, const Geometry *geometry, Vec2 point) {
  return geometry_intersects(game, geometry, point, point);
}

bool geometry_holds(Game *game, const Geometry *geometry, Entity entity) {
  Trail trail = motion_trail(game, entity, game->world->state.frame - 1);
  for (double time = 0; time < 1;) {
    Vec2 from = trail_at(&trail, time);
    time = trail_next_corner(&trail, time);
    if (geometry_intersects(game, geometry, from, trail_at(&trail, time))) return true;
  }
  return false;
}

Rect geometry_area(const Game *game, Entity self, const Geometry *geometry) {
  Outline outline = outline_of(game, geometry);
  Rect box = rect_at(outline_corner(&outline, 0));
  for (size_t i = 1; i < outline.count; i++)
    box = rect_union(box, rect_at(outline_corner(&outline, i)));
  return box;
}

/* The middle of the first stretch of a polygon at the height of `centre`. That is inside it even
 * where its centre is not, as in an L or a U. */
static Vec2 outline_inner_point(const Outline *outline, Vec2 centre) {
  double first = INFINITY, second = INFINITY, x;
  for (size_t i = 0; i < outline->count; i++) {
    if (!edge_passes(outline_corner(outline, i), outline_corner(outline, i + 1), centre.y, &x))
      continue;
    second = MIN(second, MAX(first, x));
    first = MIN(first, x);
  }
  return second < INFINITY ? vec2((first + second) / 2, centre.y) : outline_corner(outline, 0);
}

Vec2 geometry_anchor(const Game *game, const Geometry *geometry) {
  Affine to_world = entity_to_world(game->world, geometry->base.entity);
  Outline outline = outline_of(game, geometry);
  if (geometry->shape == GEOMETRY_SHAPE_POLYLINE)
    return affine_apply(to_world, outline_corner(&outline, 0));
  if (geometry->shape != GEOMETRY_SHAPE_POLYGON) return to_world.origin;

  Vec2 sum = {0, 0};
  for (size_t i = 0; i < outline.count; i++) sum = vec2_add(sum, outline_corner(&outline, i));
  Vec2 centre = vec2(sum.x / (double)outline.count, sum.y / (double)outline.count);
  bool is_inside = outline_intersects(&outline, AFFINE_IDENTITY, centre, centre);
  return affine_apply(to_world, is_inside ? centre : outline_inner_point(&outline, centre));
}

PointSpan geometry_path(const Game *game, const Geometry *geometry) {
  Outline outline = outline_of(game, geometry);
  return outline_path(&outline, entity_to_world(game->world, geometry->base.entity), game->scratch);
}

double path_length(PointSpan path) {
  double length = 0;
  for (size_t i = 1; i < path.count; i++) length += vec2_distance(path.items[i - 1], path.items[i]);
  return length;
}

void geometry_draw(const Game *game, Entity self, const Geometry *geometry, DrawList *list) {
  if (!draw_vectors(list)) return;
  Outline outline = outline_of(game, geometry);
  PointSpan path = outline_path(&outline, AFFINE_IDENTITY, draw_arena(list));
  Paint paint = vector_paint(VECTOR_SHAPE);
  if (outline.count == 1)
    draw_ellipse(list, rect_around(path.items[0], vec2(0.3, 0.3)), paint);
  else if (is_closed(geometry))
    draw_polygon(list, path.items, outline.count, paint);
  else
    draw_polyline(list, path.items, path.count, (Paint){.stroke = VECTOR_SHAPE});
}
