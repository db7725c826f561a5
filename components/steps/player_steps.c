/* Steps about the person who plays: their control, their buttons and what they see. */
#include "components/steps/runner.h"
#include "components/steps/script_cache.h"
#include "components/turns/turns.h"

void step_set_player_control(Runner *runner, const SetPlayerControlStep *step) {
  runner->game->state.player_control = step->bool_value;
}

bool step_check_for_button_press(Runner *runner, const CheckForButtonPressStep *step) {
  Game *game = runner->game;
  CacheEntry *cached = script_cache_entry(game, runner->scripting, CACHE_INPUT, step->button_id, 0);
  if (!cached->version)
    cached->text = input_find(game->texts, game->content, game_chars(game, step->button_id), NULL);
  cached->version = 1;
  Text team = game->state.seats ? entity_team(game->world, runner->owner) : 0;
  if (cached->text)
    return turns_admit_inputs(game, runner->owner) && input_was_pressed(game, cached->text, team);

  runner->is_undecided = true;
  Error error;
  if (!runner_has_warned(runner) &&
      !input_find(game->texts, game->content, game_chars(game, step->button_id), &error))
    runner_warn(runner, "input_not_found", "%s", error.message);
  return false;
}

static void fade(Runner *runner, double from, double to, double duration, Color color) {
  if (!runner->elapsed) game_fade(runner->game, from, to, duration, color);
  runner->slot->is_fading = runner_wait(runner, duration) < 1;
}

void step_screen_fade_out(Runner *runner, const ScreenFadeOutStep *step) {
  fade(runner, game_fade_level(runner->game), 1, step->duration, step->color);
}

void step_screen_fade_in(Runner *runner, const ScreenFadeInStep *step) {
  fade(runner, 1, 0, step->duration, step->color);
}

void step_play_sound(Runner *runner, const PlaySoundStep *step) {
  game_sound(runner->game, runner_sender(runner), step->sound);
}
