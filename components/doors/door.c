/* Door: takes the player who steps into it somewhere else, if it is open. */
#include "generated/door.h"

#include "components/doors/transition.h"
#include "components/movement/player.h"
#include "components/spatial/geometry.h"
#include "components/spatial/geometry_math.h"
#include "components/spatial/motion.h"
#include "components/spatial/space.h"

static Rect collider_box(const Game *game, Entity entity) {
  return rect_moved(space_box_around(game, entity), entity_world_position(game->world, entity));
}

bool door_area(const Game *game, Entity entity, Rect *box) {
  Geometry *geometry = geometry_of(game, entity);
  *box = geometry ? affine_bounds(entity_to_world(game->world, entity),
                                  geometry_area(game, entity, geometry))
                  : collider_box(game, entity);
  return geometry || collider_of(game, entity);
}

/* Touching is enough, so a solid Collider makes a door that is opened by bumping into it. */
static bool touches_collider(Game *game, Entity self, Entity player) {
  if (!collider_of(game, self)) return false;
  const World *world = game->world;
  Vec2 to = entity_world_position(world, player);
  Rect body = space_box_around(game, player);
  Rect positions = rect_expanded(rect_minkowski_diff(collider_box(game, self), body), EPSILON);
  return segment_enters(motion_origin(world, player, world->state.frame), to, positions,
                        &(double){0});
}

static bool contains_player(Game *game, Entity self, Entity player) {
  if (!player.slot) return false;
  const Geometry *geometry = geometry_of(game, self);
  bool is_in =
      geometry ? geometry_holds(game, geometry, player) : touches_collider(game, self, player);
  return is_in && game_shows(game, self) && game_shows(game, player);
}

static void lead_to_scene(Game *game, Entity self, const Door *door) {
  SceneChange change = {.scene = door->scene, .arrival = door->target.name, .fade = door->fade};
  Error error;
  if (game_change_scene(game, change, &error))
    game->state.warp_state = door->warp_state;
  else
    game_warn(game, self, "scene_not_found", "The Door leads nowhere. %s", error.message);
}

static void lead_within_scene(Game *game, Entity self, Door *door, Entity player) {
  Entity target = link_find(game, self, &door->target);
  if (!target.slot) {
    game_warn(
        game, self, "entity_not_found",
        "The Door leads nowhere: it has no `scene`, and its `target` \"%.100s\" is no entity.",
        game_chars(game, door->target.name));
    return;
  }
  game->state.warp_state = door->warp_state;
  transition_begin(game, player, target, door->fade);
}

void door_update(Game *game, Entity self, Door *door) {
  Entity player = player_find(game);
  bool was_occupied = door->is_occupied;
  door->is_occupied = contains_player(game, self, player);
  if (!door->is_occupied) door->is_spent = false;
  if (!door->is_occupied || door->is_spent || transition_is_under_way(game)) return;

  game_note(game, "%s stepped into it", entity_name(game->world, player));
  if (!door_output_open(game, self, door)) {
    if (!was_occupied) game_send(game, self, door->locked_message, value_entity(player));
    return;
  }
  door->is_spent = true;
  game_sound(game, self, door->sound);
  if (door->scene)
    lead_to_scene(game, self, door);
  else
    lead_within_scene(game, self, door, player);
}

void doors_note_arrival(Game *game) {
  Entity player = player_find(game);
  for (Door *door = door_first(game); door; door = door_next(game, door))
    door->is_occupied = door->is_spent = contains_player(game, door->base.entity, player);
}

bool door_output_open(const Game *game, Entity self, const Door *door) {
  return !door->locked && (!door->needs_flag || game_flag(game, door->needs_flag));
}

void door_do_open(Game *game, Entity self, Door *door) { door->locked = false; }
void door_do_lock(Game *game, Entity self, Door *door) { door->locked = true; }
