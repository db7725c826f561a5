/* Collider: a box that blocks, or that notices what enters and leaves it. */
#include "generated/collider.h"

#include "components/spatial/sensors.h"
#include "engine/draw/draw.h"

Rect collider_area(const Game *game, Entity self, const Collider *collider) {
  return rect_around(collider->offset, collider->size);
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
  query->zone = sensor_box_zone(query, query->sensor->flags & SHAPE_SOLID);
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
  EntitySpan near =
      space_gather(game, SHAPE_SHOWN, rect_expanded(shape_box(game, &own), 2 * EPSILON));
  Text *names = arena_new(game->scratch, Text, near.count);
  size_t count = 0;
  for (size_t i = 0; i < near.count; i++) {
    Entity entity = near.items[i];
    Shape other = space_shape(game, entity);
    SensorQuery query = {.sensor = &own, .visitor = &other};
    Rect positions = sensor_box_zone(&query, own.flags & other.flags & SHAPE_SOLID);
    if (((other.flags & SHAPE_VISITOR) || collider_of(game, entity)) &&
        rect_contains(positions,
                      vec2_subtract(entity_world_position(game->world, entity), position)) &&
        collider_accepts(game, &query))
      names[count++] = text_of(game->texts, entity_label(game->world, entity));
  }
  return text_intern_list(game->texts, names, count);
}

void collider_draw(const Game *game, Entity self, const Collider *collider, DrawList *list) {
  if (!draw_vectors(list)) return;
  draw_box(list, collider_area(game, self, collider), 0,
           vector_paint(collider->is_trigger ? VECTOR_TRIGGER : VECTOR_SOLID));
}
