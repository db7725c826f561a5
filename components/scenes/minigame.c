/* Minigame: plays a scene on top of its own, and keeps the results. */
#include "generated/minigame.h"

#include "components/scenes/minigame.h"

static bool is_opening(const Game *game, Entity self) {
  const SceneChange *change = &game->state.change;
  return change->kind == CHANGE_OPEN && change->level == game_level(game) + 1 &&
         entity_equal(change->opening.by, self);
}

static bool is_open(const Game *game, Entity self) {
  uint32_t above = game_level(game) + 1;
  return above < game->stack.count && entity_equal(game->stack.items[above]->opening.by, self);
}

void minigame_play(Game *game, Entity opener, Text scene) {
  Minigame *own = minigame_of(game, opener);
  const Minigame *settings = own ? own : game->engine->defaults[TYPE_MINIGAME];
  MinigameLaunch opening = {opener, settings->won_message, settings->lost_message, settings->fade,
                            settings->pause_below};
  if (game->state.change.scene) return;
  Error error;
  if (!game_open_minigame(game, scene ? scene : settings->scene, opening, &error))
    game_warn(game, opener, "minigame_failed", "\"%.100s\" can't play a minigame: %s",
              entity_name(game->world, opener), error.message);
  else if (own)
    count_up(&own->plays);
}

static int32_t own_score(Game *game) {
  const World *world = game->world;
  double score = 0;
  const Counter *counter = NULL;
  each_inside (entity, world, WORLD_ROOT) {
    Output output;
    if (!entity_is_active(world, entity)) continue;
    if (output_find(world, entity, "Score", &output) &&
        value_as_number(output_read(world, output), &score))
      return clamp_to_int(score);
    if (!counter) counter = counter_of(game, entity);
  }
  return counter ? clamp_to_int(counter->value) : 0;
}

void minigame_finish(Game *game, Entity by, MinigameResult ending) {
  if (!game_level(game)) {
    game_warn(game, by, "no_minigame",
              "\"%.100s\" can't end a minigame, for this scene was not opened as one. Open it with "
              "a Minigame, or a Trigger's PlayMinigame.",
              entity_name(game->world, by));
    return;
  }
  if (!ending.score) ending.score = own_score(game);
  game_close_minigame(game, game_level(game), ending);
}

void minigame_do_play(Game *game, Entity self, Minigame *minigame) { minigame_play(game, self, 0); }

void minigame_do_stop(Game *game, Entity self, Minigame *minigame) {
  if (is_opening(game, self)) {
    game->state.change = (SceneChange){0};
    game_fade(game, 0, 0, 0, 0);
  } else if (is_open(game, self)) {
    game_close_minigame(game, game_level(game) + 1, (MinigameResult){RESULT_NONE, 0});
  }
}

bool minigame_notify(Game *game, Entity self, Minigame *minigame, const Notice *notice) {
  if (notice->kind != NOTICE_MINIGAME_ENDED) return false;
  MinigameResult ending = *(const MinigameResult *)notice->details;
  minigame->won = ending.result == RESULT_WON;
  minigame->score = ending.score;
  minigame->best = MAX(minigame->best, ending.score);
  if (minigame->won) count_up(&minigame->wins);
  return true;
}

bool minigame_output_playing(const Game *game, Entity self, const Minigame *minigame) {
  return is_opening(game, self) || is_open(game, self);
}
