/* Room: an area with a name, which says when a player comes in. */
#include "generated/room.h"

#include "components/movement/player.h"
#include "components/spatial/sensors.h"
#include "engine/draw/draw.h"

Rect room_area(const Game *game, Entity self, const Room *room) {
  return rect_around(vec2(0, 0), room->size);
}

static bool zone(Game *game, const Shape *sensor, const Shape *visitor, Rect *places) {
  Room *room = room_of(game, sensor->entity);
  if (!room || !room->enter_message || !player_is(game, visitor->entity)) return false;
  Affine affine = entity_to_world(game->world, sensor->entity);
  affine.origin = vec2(0, 0);
  *places = affine_bounds(affine, room_area(game, sensor->entity, room));
  return true;
}

static void enter(Game *game, Entity self, Entity visitor) {
  const Room *room = room_of(game, self);
  if (!room) return;
  game_note(game, "%s entered %s", entity_label(game->world, visitor),
            entity_label(game->world, self));
  game_send(game, self, room->enter_message, value_entity(visitor));
}

const SensorType room_sensor = {.zone = zone, .enter = enter};

void room_draw(const Game *game, Entity self, const Room *room, DrawList *list) {
  if (!draw_vectors(list)) return;
  draw_box(list, room_area(game, self, room), 0,
           (Paint){.stroke = VECTOR_SHAPE, .is_dashed = true});
}
