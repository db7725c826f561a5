#include "generated/passage.h"

#include "components/adventure/geometry.h"
#include "components/adventure/player.h"
#include "components/steps/passage.h"
#include "engine/draw.h"

Vec2 passage_place_of(const Game *game, Entity target) {
  const Geometry *geometry = geometry_of(game, target);
  return geometry ? geometry_anchor(game, geometry) : entity_world_position(game->world, target);
}

static void appear_at_entity(Game *game, Entity player, Entity target) {
  World *world = game->world;
  entity_teleport(world, player,
                  entity_point_from_world(world, player, passage_place_of(game, target)));
}

static void arrive(Game *game, Passage *passage) {
  if (entity_exists(game->world, passage->player) && entity_exists(game->world, passage->target)) {
    game_note(game, "a Door leads to %s", entity_name(game->world, passage->target));
    appear_at_entity(game, passage->player, passage->target);
    doors_note_arrival(game);
  }
  if (passage->fade > 0) game_fade(game, 1, 0, passage->fade, COLOR_BLACK);
  passage->player = passage->target = NO_ENTITY;
}

void passage_begin(Game *game, Entity player, Entity target, double fade) {
  Passage *passage = passage_of(game, WORLD_ROOT);
  passage->player = player;
  passage->target = target;
  passage->fade = passage->time_left = fade;
  passage->cause = game_cause(game);
  if (fade > 0)
    game_fade(game, game_fade_level(game), 1, fade, COLOR_BLACK);
  else
    arrive(game, passage);
  part_wake(game->world, &passage->part);
}

void passage_update(Game *game, Entity self, Passage *passage) {
  if (!passage->player.slot) {
    part_sleep(game->world, &passage->part);
  } else if (countdown(game, &passage->time_left)) {
    game_because(game, passage->cause);
    arrive(game, passage);
  }
}

bool passage_busy(const Game *game, Entity self, const Passage *passage) {
  return passage->player.slot;
}

bool passage_is_under_way(const Game *game) {
  return passage_of(game, WORLD_ROOT)->player.slot || game->state.change.scene;
}

void passage_receive_player(Game *game) {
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
