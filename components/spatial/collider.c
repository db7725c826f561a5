/* Collider: a box, circle or polygon that blocks, or that notices what enters and leaves it. */
#include "generated/collider.h"

#include "components/spatial/form.h"
#include "components/spatial/sensors.h"
#include "engine/draw/draw.h"

Rect collider_area(const Game *game, Entity self, const Collider *collider) {
  PointSpan points = text_points(game->texts, collider->points);
  if (collider->shape == COLLIDER_SHAPE_CIRCLE)
    return rect_around(collider->offset, vec2(collider->size.x, collider->size.x));
  if (collider->shape == COLLIDER_SHAPE_BOX || !points.count)
    return rect_around(collider->offset, collider->size);
  Rect box = NOWHERE;
  array_each (point, &points) box = rect_union(box, rect_at(*point));
  return rect_moved(box, collider->offset);
}

bool collider_covers(const Game *game, Entity self, const Collider *collider, Vec2 point) {
  if (collider->shape == COLLIDER_SHAPE_BOX) return true;
  Form form = form_at(game, self, entity_world_position(game->world, self));
  Convex spot = convex_circle(point, 0);
  return form_touches(&form, &spot, EPSILON);
}

bool collider_check(const Game *game, Entity self, const Collider *collider, Check *check) {
  if (check->warn && collider->shape == COLLIDER_SHAPE_BOX &&
      text_points(check->world->texts, collider->points).count)
    check_warn(check, "unused_property", "points",
               "A Box takes no notice of `points`. Set `shape` to Polygon, or empty them.");
  if (collider->shape != COLLIDER_SHAPE_POLYGON ||
      polygon_check(text_points(check->world->texts, collider->points), check->error))
    return true;
  if (!game && check->warn) check_warn(check, "bad_polygon", "points", "%s", check->error->message);
  return check_fail_at(check, "points");
}

void collider_start(Game *game, Entity self, Collider *collider) {
  if (collider->shape != COLLIDER_SHAPE_POLYGON) return;
  Error error;
  Check check = game_check(game, &error);
  if (!collider_check(game, self, collider, &check)) game_fail(game, &collider->base, &check);
}

void collider_changed(Game *game, Entity self, Collider *collider, int property) {
  if (property == COLLIDER_POINTS || property == COLLIDER_SHAPE)
    collider_start(game, self, collider);
}

static bool is_listed(const Game *game, const Collider *collider, Entity visitor) {
  TextSpan only = text_items(game->texts, collider->only.items);
  if (!only.count) return true;
  Text team = entity_team(game->world, visitor);
  for (size_t i = 0; i < only.count; i++)
    if (text_same(game->texts, only.items[i], team) ||
        lookup_fits(game->world, visitor, game_chars(game, only.items[i])))
      return true;
  return false;
}

bool collider_accepts(const Game *game, const SensorQuery *query) {
  const Shape *sensor = query->sensor, *visitor = query->visitor;
  const Collider *collider = collider_of(game, sensor->entity);
  return layers_collide(sensor->layer, visitor->layer) &&
         !entities_are_nested(game->world, sensor->entity, visitor->entity) &&
         (!collider || is_listed(game, collider, visitor->entity));
}

bool collider_senses(const Game *game, Entity self, const Collider *collider, SensorQuery *query) {
  sensor_set_touch(game, query, query->sensor->flags & SHAPE_SOLID);
  return (collider->enter_message || collider->exit_message) &&
         (query->visitor->flags & SHAPE_VISITOR) && collider_accepts(game, query);
}

void collider_space_event(Game *game, Entity self, Collider *collider, const SpaceEvent *event) {
  bool entered = event->kind == SPACE_ENTERED;
  bool left = event->kind == SPACE_LEFT && entity_is_active(game->world, self);
  Text message = entered ? collider->enter_message : left ? collider->exit_message : 0;
  if (!message) return;
  game_note(game, "%s %s %s", entity_label(game->world, event->other), entered ? "entered" : "left",
            entity_label(game->world, self));
  game_send(game, self, message, value_entity(event->other));
}

Text collider_get_touching(const Game *game, Entity self, const Collider *collider) {
  Shape own = space_shape(game, self);
  if (!(own.flags & SHAPE_SHOWN)) return 0;
  Vec2 position = entity_world_position(game->world, self);
  EntitySpan near = space_gather(
      game, SHAPE_SHOWN, rect_expanded(shape_box(game, &own), own.is_rigid ? SKIN : 2 * EPSILON));
  Text *names = arena_new(game->scratch, Text, near.count);
  size_t count = 0;
  for (size_t i = 0; i < near.count; i++) {
    Entity entity = near.items[i];
    Shape other = space_shape(game, entity);
    SensorQuery query = {.sensor = &own, .visitor = &other};
    sensor_set_touch(game, &query, own.flags & other.flags & SHAPE_SOLID);
    if (((other.flags & SHAPE_VISITOR) || collider_of(game, entity)) &&
        sensor_holds(game, &query,
                     vec2_subtract(entity_world_position(game->world, entity), position)) &&
        collider_accepts(game, &query))
      names[count++] = text_of(game->texts, entity_label(game->world, entity));
  }
  return text_intern_list(game->texts, names, count);
}

void collider_draw(const Game *game, Entity self, const Collider *collider, DrawList *list) {
  if (!draw_vectors(list)) return;
  Paint paint = vector_paint(collider->is_trigger ? VECTOR_TRIGGER : VECTOR_SOLID);
  paint.is_dashed = collider->one_way;
  Rect area = collider_area(game, self, collider);
  PointSpan points = text_points(game->texts, collider->points);
  if (collider->shape == COLLIDER_SHAPE_CIRCLE) {
    /* It stays round under any scale, and a spoke shows how it has turned. */
    Affine to_world = entity_to_world(game->world, self);
    Vec2 down = vec2(-to_world.x.y, to_world.x.x);
    to_world.origin = vec2(0, 0);
    draw_transformed(list,
                     (Affine){{1, 0}, affine_apply_inverse(to_world, down), collider->offset});
    draw_ellipse(list, rect_around(vec2(0, 0), rect_size(area)), paint);
    draw_polyline(list, (Vec2[]){{0, 0}, {rect_size(area).x / 2, 0}}, 2,
                  (Paint){.stroke = paint.stroke});
  } else if (collider->shape == COLLIDER_SHAPE_POLYGON && points.count) {
    draw_transformed(list, affine_make(collider->offset, 0, vec2(1, 1)));
    draw_polygon(list, points.items, points.count, paint);
  } else {
    draw_box(list, area, 0, paint);
  }
}
