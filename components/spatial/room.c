/* Room: an area with a name, which says when a player comes in. */
#include "generated/room.h"

#include "components/spatial/players.h"
#include "components/spatial/sensors.h"
#include "engine/draw/draw.h"

Rect room_area(const Game *game, Entity self, const Room *room) {
  return rect_around(vec2(0, 0), room->size);
}

bool room_senses(const Game *game, Entity self, const Room *room, SensorQuery *query) {
  if (!room->enter_message || !player_is(game, query->visitor->entity)) return false;
  query->zone = shape_bounds_of(game->world, self, room_area(game, self, room));
  return true;
}

void room_space_event(Game *game, Entity self, Room *room, const SpaceEvent *event) {
  if (event->kind != SPACE_ENTERED) return;
  game_note(game, "%s entered %s", entity_label(game->world, event->other),
            entity_label(game->world, self));
  game_send(game, self, room->enter_message, value_entity(event->other));
}

void room_draw(const Game *game, Entity self, const Room *room, DrawList *list) {
  if (!draw_vectors(list)) return;
  draw_box(list, room_area(game, self, room), 0,
           (Paint){.stroke = VECTOR_SHAPE, .is_dashed = true});
}
