/* Shape: a rectangle, circle, polygon, line or star. Its struct is a Figure. */
#include "generated/figure.h"

#include "engine/draw/draw.h"

enum { ARC_HALVINGS = 4, ARC_POINTS = (1 << ARC_HALVINGS) + 1 };

/* Its `points`, where its kind has any. */
static PointSpan given_points(const Texts *texts, const Figure *figure) {
  bool has_points = figure->kind == FIGURE_KIND_POLYGON || figure->kind == FIGURE_KIND_LINE;
  return has_points ? text_points(texts, figure->points) : (PointSpan){0};
}

bool figure_check(const Game *game, Entity self, const Figure *figure, Check *check) {
  if (!check->warn) return true;
  size_t count = given_points(check->world->texts, figure).count;
  size_t least = figure->kind == FIGURE_KIND_LINE ? 2 : 3;
  if (count && count < least)
    check_warn(check, "too_few_points", "points", "It needs at least %zu points, or none.", least);
  return true;
}

Rect figure_area(const Game *game, Entity self, const Figure *figure) {
  PointSpan points = given_points(game->texts, figure);
  if (!points.count) return rect_around(figure->offset, figure->size);
  Rect box = {points.items[0], points.items[0]};
  array_each (point, &points) box = rect_union(box, rect_at(*point));
  return (Rect){vec2_add(box.min, figure->offset), vec2_add(box.max, figure->offset)};
}

/* About (0, 0). */
static PointSpan corners_of(const Game *game, const Figure *figure, Arena *arena) {
  PointSpan given = given_points(game->texts, figure);
  if (given.count) return given;
  bool is_line = figure->kind == FIGURE_KIND_LINE, is_star = figure->kind == FIGURE_KIND_STAR;
  int count = is_line ? 2 : is_star ? 2 * figure->corners : figure->corners;
  Vec2 *corners = arena_new(arena, Vec2, (size_t)count);
  for (int i = 0; i < count; i++) {
    Vec2 direction = vec2_from_angle(360.0 * i / count - (is_line ? 180 : 90));
    double reach = (is_star && i % 2 ? figure->inner_radius : 1) / 2;
    corners[i] =
        vec2_scale(vec2(direction.x * figure->size.x, direction.y * figure->size.y), reach);
  }
  return (PointSpan){corners, (size_t)count};
}

/* Fills `arc` with the part of a circle that touches both sides, no further out than their middles.
 * False where the sides have no length, or no angle between them. */
static bool round_corner(Vec2 before, Vec2 corner, Vec2 after, double radius,
                         Vec2 arc[ARC_POINTS]) {
  double back = vec2_distance(before, corner), ahead = vec2_distance(after, corner);
  if (!(back > 0 && ahead > 0)) return false;
  Vec2 in = vec2_scale(vec2_subtract(before, corner), 1 / back);
  Vec2 out = vec2_scale(vec2_subtract(after, corner), 1 / ahead);
  double cosine = vec2_dot(in, out);
  if (!(fabs(cosine) < 1 - 1e-9)) return false;
  double half_tangent = sqrt((1 - cosine) / (1 + cosine));
  double cut = fmin(radius / half_tangent, fmin(back, ahead) / 2);
  Vec2 centre = vec2_add(corner, vec2_scale(vec2_add(in, out), cut / (1 + cosine)));
  arc[0] = vec2_add(corner, vec2_scale(in, cut));
  arc[ARC_POINTS - 1] = vec2_add(corner, vec2_scale(out, cut));
  /* Halving an arc takes only a square root, where stepping along it would take angles. */
  for (int step = (ARC_POINTS - 1) / 2; step; step /= 2) {
    for (int i = step; i < ARC_POINTS; i += 2 * step) {
      Vec2 middle = vec2_subtract(vec2_lerp(arc[i - step], arc[i + step], 0.5), centre);
      double length = vec2_length(middle);
      if (!(length > 0)) return false;
      arc[i] = vec2_add(centre, vec2_scale(middle, cut * half_tangent / length));
    }
  }
  return true;
}

static PointSpan rounded(PointSpan corners, bool is_closed, double radius, Arena *arena) {
  Vec2 *points = arena_new(arena, Vec2, corners.count * ARC_POINTS);
  size_t count = 0, last = corners.count - 1;
  for (size_t i = 0; i <= last; i++) {
    bool is_end = !is_closed && (i == 0 || i == last);
    if (!is_end && round_corner(corners.items[i ? i - 1 : last], corners.items[i],
                                corners.items[i < last ? i + 1 : 0], radius, points + count))
      count += ARC_POINTS;
    else
      points[count++] = corners.items[i];
  }
  return (PointSpan){points, count};
}

static void draw_outline(const Game *game, const Figure *figure, Paint paint, DrawList *list) {
  bool is_closed = figure->kind != FIGURE_KIND_LINE;
  PointSpan points = corners_of(game, figure, draw_arena(list));
  if (figure->corner_radius > 0)
    points = rounded(points, is_closed, figure->corner_radius, draw_arena(list));
  if (!is_closed && !(paint.stroke & 0xFF)) paint.stroke = paint.fill;
  draw_transformed(list, affine_make(figure->offset, 0, vec2(1, 1)));
  (is_closed ? draw_polygon : draw_polyline)(list, points.items, points.count, paint);
}

void figure_draw(const Game *game, Entity self, const Figure *figure, DrawList *list) {
  if (figure->order) {
    draw_entity_order(list, figure->order);
    draw_at_order(list, figure->order);
  }
  Paint paint = {.fill = figure->fill, .stroke = figure->stroke, .width = figure->stroke_width};
  if (figure->kind == FIGURE_KIND_RECTANGLE)
    draw_box(list, figure_area(game, self, figure), figure->corner_radius, paint);
  else if (figure->kind == FIGURE_KIND_CIRCLE)
    draw_ellipse(list, figure_area(game, self, figure), paint);
  else
    draw_outline(game, figure, paint, list);
}
