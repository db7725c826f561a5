#include "generated/transition.h"

#include <assert.h>

#include "components/doors/transition.h"
#include "components/movement/player.h"
#include "components/spatial/geometry.h"
#include "engine/draw/draw.h"

Vec2 transition_place_of(const Game *game, Entity target) {
  const Geometry *geometry = geometry_of(game, target);
  return geometry ? geometry_anchor(game, geometry) : entity_world_position(game->world, target);
}

static void appear_at_entity(Game *game, Entity player, Entity target) {
  World *world = game->world;
  entity_teleport(world, player,
                  entity_point_from_world(world, player, transition_place_of(game, target)));
}

static void arrive(Game *game, Transition *transition) {
  if (entity_exists(game->world, transition->player) &&
      entity_exists(game->world, transition->target)) {
    game_note(game, "a Door leads to %s", entity_name(game->world, transition->target));
    appear_at_entity(game, transition->player, transition->target);
    doors_note_arrival(game);
  }
  if (transition->fade > 0) game_fade(game, 1, 0, transition->fade, COLOR_BLACK);
  transition->player = transition->target = NO_ENTITY;
  player_set_held(game, HOLD_TRANSITION, false);
}

void transition_begin(Game *game, Entity player, Entity target, double fade) {
  Transition *transition = transition_of(game, WORLD_ROOT);
  assert(player.slot && target.slot);
  transition->player = player;
  transition->target = target;
  player_set_held(game, HOLD_TRANSITION, player.slot);
  transition->fade = transition->time_left = fade;
  transition->cause = game_cause(game);
  if (fade > 0)
    game_fade(game, game_fade_level(game), 1, fade, COLOR_BLACK);
  else
    arrive(game, transition);
  component_wake(game->world, &transition->base);
}

void transition_update(Game *game, Entity self, Transition *transition) {
  if (!transition->player.slot) {
    component_sleep(game->world, &transition->base);
  } else if (countdown(game, &transition->time_left)) {
    game_resume_cause(game, transition->cause);
    arrive(game, transition);
  }
}

bool transition_busy(const Game *game, Entity self, const Transition *transition) {
  return transition->player.slot;
}

bool transition_is_under_way(const Game *game) {
  return transition_of(game, WORLD_ROOT)->player.slot || game->state.change.scene;
}

void transition_receive_player(Game *game) {
  Text name = game->state.change.arrival;
  if (!name) return;
  Entity player = player_find(game), target = lookup_nearest(game->world, WORLD_ROOT, name);
  if (player.slot && target.slot)
    appear_at_entity(game, player, target);
  else
    game_warn(game, player, "entity_not_found",
              "A Door leads to \"%.100s\" in %s, but that scene has no %s.", game_chars(game, name),
              game_chars(game, game->world->scene.name), player.slot ? "such entity" : "player");
}
