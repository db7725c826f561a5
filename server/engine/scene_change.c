/* Going from one scene to another, and the fade that covers it. */
#include "engine/draw.h"
#include "engine/inner.h"

void scene_load(Game *game, World *world, const Asset *scene) {
  world_transfer(&(Transfer){.restoring = scene->bytes.bytes}, world);
  world->scene.name = text_of(game->texts, scene->name);
  each_inside (entity, world, WORLD_ROOT)
    each_part (part, world, entity) array_push(&world->unstarted, part->id);
}

void game_fade(Game *game, double from, double to, double seconds, Color color) {
  game->state.fade = (Fade){from, to, game_frames_in(game, seconds), 0, color};
}

double game_fade_level(const Game *game) {
  const Fade *fade = &game->state.fade;
  if (fade->elapsed >= fade->frames) return fade->to;
  return fade->from + (fade->to - fade->from) * fade->elapsed / fade->frames;
}

bool game_change_scene(Game *game, SceneChange change, Error *error) {
  if (!content_find(game->content, ASSET_SCENE, game_chars(game, change.scene), error))
    return false;
  if (game->state.change.scene) return true;
  change.cause = game_cause(game);
  game->state.change = change;
  if (change.fade > 0) game_fade(game, game_fade_level(game), 1, change.fade, COLOR_BLACK);
  return true;
}

void game_go_to_scene(Game *game, Entity by, Text scene) {
  Error error;
  if (!game_change_scene(game, (SceneChange){scene, .fade = 0.4}, &error))
    game_warn(game, by, "unknown_scene", "\"%.100s\" can't change the scene: %s",
              entity_name(game->world, by), error.message);
}

static void arrive(Game *game) {
  SceneChange change = game->state.change;
  const Asset *scene =
      content_find(game->content, ASSET_SCENE, game_chars(game, change.scene), NULL);
  TRACE(game, .kind = TRACE_ENGINE, .name = "the scene changed", .cause = change.cause);
  game->state.change = (SceneChange){.arrival = change.arrival, .hops = change.hops};
  game_fade(game, change.fade > 0, 0, change.fade, COLOR_BLACK);
  scene_load(game, game->world, scene);
  game_emit(game, &(Event){EVENT_SCENE, .name = game->world->scene.name});
  game_settle(game);
  game_end_phase(game);
  if (!game->state.change.scene) game->state.change = (SceneChange){0};
  TRACE(game, .kind = TRACE_LEAVE);
}

void scene_change_advance(Game *game) {
  GameState *state = &game->state;
  if (state->fade.elapsed < state->fade.frames) {
    TRACE(game, .kind = TRACE_ENGINE, .name = "the fade went on", .cause = state->change.cause);
    state->fade.elapsed++;
    TRACE(game, .kind = TRACE_LEAVE);
  }
  if (state->change.scene && (state->change.fade <= 0 || state->fade.elapsed >= state->fade.frames))
    arrive(game);
}
