#include "components/spatial/form.h"

#include <assert.h>

static bool has_parts(const Collider *collider) {
  return USES_CACHES && collider->parts_of == collider->points;
}

void form_refresh(Game *game, Collider *collider) {
  if (collider->shape != COLLIDER_SHAPE_POLYGON || has_parts(collider)) return;
  PolygonPart parts[MAX_POLYGON_POINTS];
  size_t count = polygon_split(text_points(game->texts, collider->points), parts);
  collider->parts = count ? text_intern_bytes(game->texts, parts, count * sizeof *parts) : 0;
  collider->parts_of = collider->points;
}

static void find_parts(const Game *game, const Collider *collider, Form *form) {
  PointSpan points = text_points(game->texts, collider->points);
  PolygonPart fresh[MAX_POLYGON_POINTS];
  size_t count = has_parts(collider) ? text_length(game->texts, collider->parts) / sizeof *fresh
                                     : polygon_split(points, fresh);
  if (!count) return;
  const char *parts = has_parts(collider) ? game_chars(game, collider->parts)
                                          : arena_copy(game->scratch, fresh, count * sizeof *fresh);
  form->count = count;
  form->parts = (const PolygonPart *)parts;
  form->points = points.items;
  form->offset = collider->offset;
}

static Form form_of_box(Rect box, Vec2 position) {
  return (Form){{{1, 0}, {0, 1}, position}, 1, convex_box(box)};
}

Form form_at(const Game *game, Entity entity, Vec2 position) {
  const Collider *collider = collider_of(game, entity);
  if (!collider) return form_of_box(space_box_around(game, entity), position);
  Form form = {entity_to_world(game->world, entity), 1};
  form.affine.origin = position;
  form.whole = collider->shape == COLLIDER_SHAPE_CIRCLE
                   ? convex_circle(collider->offset, fabs(collider->size.x) / 2)
                   : convex_box(collider_area(game, entity, collider));
  if (collider->shape == COLLIDER_SHAPE_POLYGON) find_parts(game, collider, &form);
  return form;
}

Form form_of_shape(const Game *game, const Shape *shape) {
  Vec2 position = entity_world_position(game->world, shape->entity);
  return shape->has_form ? form_at(game, shape->entity, position)
                         : form_of_box(shape->box, position);
}

Convex form_part(const Form *form, size_t index) {
  assert(index < form->count);
  if (!form->parts) return convex_transformed(&form->whole, form->affine);
  Convex part = {.count = form->parts[index].count};
  for (int i = 0; i < part.count; i++)
    part.corners[i] = vec2_add(form->points[form->parts[index].corners[i]], form->offset);
  return convex_transformed(&part, form->affine);
}

Rect form_bounds(const Form *form) {
  Rect bounds = NOWHERE;
  for (size_t i = 0; i < form->count; i++) {
    Convex part = form_part(form, i);
    bounds = rect_union(bounds, convex_bounds(&part));
  }
  return bounds;
}

bool form_cast(const Form *form, const Convex *other, Vec2 move, double margin, Impact *impact) {
  Rect swept = rect_minkowski_sum(rect_between(vec2(0, 0), move), convex_bounds(other));
  swept = rect_expanded(swept, fabs(margin));
  bool has_met = false;
  for (size_t i = 0; i < form->count; i++) {
    Convex part = form_part(form, i);
    Impact found;
    if (!rect_intersects(convex_bounds(&part), swept) ||
        !convex_cast(&part, other, move, margin, &found))
      continue;
    if (!has_met || found.fraction < impact->fraction) *impact = found;
    has_met = true;
  }
  return has_met;
}
