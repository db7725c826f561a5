/* Going from one scene to another, into a minigame and out of it, and the fade that covers it. */
#include "engine/game/internal.h"

void game_fade(Game *game, double from, double to, double seconds, Color color) {
  game->state.fade = (Fade){from, to, game_frames_in(game, seconds), 0, color};
}

double game_fade_level(const Game *game) {
  const Fade *fade = &game->state.fade;
  if (fade->elapsed >= fade->frames) return fade->to;
  return fade->from + (fade->to - fade->from) * fade->elapsed / fade->frames;
}

/* Asking for a change. */

uint32_t game_level(const Game *game) {
  uint32_t level = 0;
  while (level + 1 < game->stack.count && game->stack.items[level] != game->world) level++;
  return level;
}

static void begin_change(Game *game, SceneChange change) {
  if (game->state.change.scene) return;
  change.cause = game_cause(game);
  game->state.change = change;
  if (change.fade > 0) game_fade(game, game_fade_level(game), 1, change.fade, COLOR_BLACK);
}

bool game_change_scene(Game *game, SceneChange change, Error *error) {
  if (!content_find(game->content, ASSET_SCENE, game_chars(game, change.scene), error))
    return false;
  change.level =
      change.kind == CHANGE_NEW_GAME ? 0 : game_level(game) + (change.kind == CHANGE_OPEN);
  begin_change(game, change);
  return true;
}

static void fade_to_scene(Game *game, Entity by, SceneChange change) {
  Error error;
  change.fade = 0.4;
  if (!game_change_scene(game, change, &error))
    game_warn(game, by, "unknown_scene", "\"%.100s\" can't change the scene: %s",
              entity_name(game->world, by), error.message);
}

void game_go_to_scene(Game *game, Entity by, Text scene) {
  fade_to_scene(game, by, (SceneChange){scene});
}

void game_begin_anew(Game *game, Entity by, Text scene) {
  fade_to_scene(game, by,
                (SceneChange){scene ? scene : game->world->scene.name, .kind = CHANGE_NEW_GAME});
}

bool game_open_minigame(Game *game, Text scene, MinigameLaunch opening, Error *error) {
  if (game->world != array_last(&game->stack))
    return error_set(error, ERROR_REFUSED, "A minigame is already being played on this scene.");
  if (game->stack.count > MAX_MINIGAMES)
    return error_set(error, ERROR_LIMIT, "Minigames nest at most %d deep.", MAX_MINIGAMES);
  SceneChange change = {scene, .fade = opening.fade, .kind = CHANGE_OPEN, .opening = opening};
  return game_change_scene(game, change, error);
}

void game_close_minigame(Game *game, uint32_t level, MinigameResult ending) {
  begin_change(game, (SceneChange){
                         game->stack.items[level - 1]->scene.name,
                         .fade = game->stack.items[level]->opening.fade,
                         .kind = CHANGE_CLOSE,
                         .level = level,
                         .ending = ending,
                     });
}

/* Remembered scenes. */

static World *take_remembered(Game *game, Text scene) {
  for (size_t i = 0; i < game->remembered.count; i++) {
    World *world = game->remembered.items[i];
    if (world->scene.name != scene) continue;
    array_remove(&game->remembered, i);
    return world;
  }
  return NULL;
}

bool game_forget_scene(Game *game, Text name, Error *error) {
  const Asset *scene = content_find(game->content, ASSET_SCENE, game_chars(game, name), error);
  if (!scene) return false;
  name = text_of(game->texts, scene->name);
  world_destroy(take_remembered(game, name));
  array_each (world, &game->stack)
    if ((*world)->scene.name == name) (*world)->state.is_forgotten = true;
  return true;
}

static bool is_to_be_remembered(const World *world) {
  return !world->state.is_forgotten &&
         component_next_active(world, world->engine->remembering, NULL);
}

/* Leaves every World from `level` up. A scene that is being restarted is not remembered. */
static void leave(Game *game, uint32_t level, Text restarted) {
  while (game->stack.count > level) {
    World *world = array_pop(&game->stack);
    if (world->scene.name != restarted && is_to_be_remembered(world)) {
      world_destroy(take_remembered(game, world->scene.name));
      array_push(&game->remembered, world);
    } else {
      world_destroy(world);
    }
  }
}

static void forget_progress(Game *game) {
  while (game->remembered.count) world_destroy(array_pop(&game->remembered));
  store_free(&game->flags);
  store_free(&game->variables);
  game->state.warp_state = 0;
  game->state.player_control = true;
}

/* Making the change. */

void scene_load(Game *game, World *world, const Asset *scene) {
  world_transfer(&(Transfer){.restoring = scene->bytes.bytes}, world);
  world->scene.name = text_of(game->texts, scene->name);
  budget_note_scene(world);
}

World *game_load_fresh(Game *game, Text scene) {
  World *world = game_create_world(game);
  scene_load(game, world, content_find(game->content, ASSET_SCENE, game_chars(game, scene), NULL));
  return world;
}

static void resume(Game *game) {
  each_type (type, game->engine->with.broadcast) {
    each_active (component, game->world, TYPES(type)) {
      TRACE_COMPONENT(game, TRACE_START, component, .name = NULL);
      engine_type(game->engine, type)->hooks.broadcast(game, component, &(Notice){NOTICE_RESUMED});
      TRACE(game, .kind = TRACE_LEAVE);
    }
    lifecycle_start_new(game);
  }
}

static void enter(Game *game, const SceneChange *change) {
  const Asset *scene =
      content_find(game->content, ASSET_SCENE, game_chars(game, change->scene), NULL);
  Text name = text_of(game->texts, scene->name);
  /* A scene that takes a minigame's place is that minigame from then on. */
  MinigameLaunch opening =
      change->kind == CHANGE_OPEN ? change->opening : game->stack.items[change->level]->opening;
  leave(game, change->level, name);
  if (change->kind == CHANGE_NEW_GAME) forget_progress(game);
  World *remembered = take_remembered(game, name);
  game->world = remembered ? remembered : game_load_fresh(game, name);
  game->world->opening = opening;
  array_push(&game->stack, game->world);
  game_emit(game, &(Event){EVENT_SCENE, .name = name});
  if (remembered) resume(game);
}

static void return_to_opener(Game *game, const SceneChange *change) {
  MinigameLaunch opening = game->stack.items[change->level]->opening;
  leave(game, change->level, 0);
  game->world = array_last(&game->stack);
  game_emit(game, &(Event){EVENT_SCENE, .name = game->world->scene.name});
  if (change->ending.result == RESULT_NONE) return;

  bool is_won = change->ending.result == RESULT_WON;
  Entity opener = entity_exists(game->world, opening.by) ? opening.by : NO_ENTITY;
  game_send(game, opener, is_won ? opening.won_message : opening.lost_message,
            value_number(change->ending.score));
  MinigameResult ending = change->ending;
  game_notify(game, opener, (Notice){NOTICE_MINIGAME_ENDED, .details = &ending});
}

static void arrive(Game *game) {
  SceneChange change = game->state.change;
  TRACE(game, .kind = TRACE_ENGINE, .cause = change.cause,
        .name = change.kind == CHANGE_CLOSE ? "the minigame closed" : "the scene changed");
  game->state.change = (SceneChange){.arrival = change.arrival, .hops = change.hops};
  game_fade(game, change.fade > 0, 0, change.fade, COLOR_BLACK);
  if (change.kind == CHANGE_CLOSE)
    return_to_opener(game, &change);
  else
    enter(game, &change);
  game_flush(game);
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
