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

bool collider_accepts(const Game *game, const Shape *sensor, const Shape *visitor) {
  const Collider *collider = collider_of(game, sensor->entity);
  return layers_collide(sensor->layer, visitor->layer) &&
         !entities_are_nested(game->world, sensor->entity, visitor->entity) &&
         (!collider || is_listed(game, collider, visitor->entity));
}

static bool zone(Game *game, const Shape *sensor, const Shape *visitor, Rect *places) {
  const Collider *collider = collider_of(game, sensor->entity);
  *places = shapes_touch_zone(sensor, visitor, sensor->flags & SHAPE_SOLID);
  return collider && (collider->enter_message || collider->exit_message) &&
         (visitor->flags & SHAPE_VISITOR) && collider_accepts(game, sensor, visitor);
}

static void enter(Game *game, Entity self, Entity visitor) {
  const Collider *collider = collider_of(game, self);
  if (!collider || !collider->enter_message) return;
  game_note(game, "%s entered %s", entity_label(game->world, visitor),
            entity_label(game->world, self));
  game_send(game, self, collider->enter_message, value_entity(visitor));
}

static void leave(Game *game, Entity self, Entity visitor) {
  const Collider *collider = collider_of(game, self);
  if (!collider || !collider->exit_message || !entity_is_active(game->world, self)) return;
  game_note(game, "%s left %s", entity_label(game->world, visitor),
            entity_label(game->world, self));
  game_send(game, self, collider->exit_message, value_entity(visitor));
}

const SensorType collider_sensor = {zone, enter, leave};

Text collider_get_touching(const Game *game, Entity self, const Collider *collider) {
  Shape own = space_shape(game, self);
  if (!(own.flags & SHAPE_SHOWN)) return 0;
  Vec2 place = entity_world_position(game->world, self);
  EntitySpan near =
      space_gather(game, SHAPE_SHOWN, rect_expanded(shape_box(game, &own), 2 * EPSILON));
  Text *names = arena_new(game->scratch, Text, near.count);
  size_t count = 0;
  for (size_t i = 0; i < near.count; i++) {
    Entity entity = near.items[i];
    Shape other = space_shape(game, entity);
    Rect places = shapes_touch_zone(&own, &other, own.flags & other.flags & SHAPE_SOLID);
    if (((other.flags & SHAPE_VISITOR) || collider_of(game, entity)) &&
        rect_contains(places, vec2_subtract(entity_world_position(game->world, entity), place)) &&
        collider_accepts(game, &own, &other))
      names[count++] = text_of(game->texts, entity_label(game->world, entity));
  }
  return text_intern_list(game->texts, names, count);
}

void collider_draw(const Game *game, Entity self, const Collider *collider, DrawList *list) {
  if (!draw_vectors(list)) return;
  draw_box(list, collider_area(game, self, collider), 0,
           vector_paint(collider->is_trigger ? VECTOR_TRIGGER : VECTOR_SOLID));
}
