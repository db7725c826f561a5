/* Steps that say what runs next. */
#include "components/steps/runner.h"

void step_run_script(Runner *runner, const RunScriptStep *step) {
  runner_jump(runner, step->script);
}

void step_copy_script(Runner *runner, const CopyScriptStep *step) {
  runner_call(runner, step->script);
}

void step_set_map_tick_script(Runner *runner, const SetMapTickScriptStep *step) {
  runner_assign(runner, WORLD_ROOT, SLOT_TICK, step->script);
}

void step_set_entity_tick_script(Runner *runner, const SetEntityTickScriptStep *step) {
  runner_assign(runner, step->entity.found, SLOT_TICK, step->script);
}

void step_set_entity_interact_script(Runner *runner, const SetEntityInteractScriptStep *step) {
  runner_assign(runner, step->entity.found, SLOT_INTERACT, step->script);
}

void step_non_blocking_delay(Runner *runner, const NonBlockingDelayStep *step) {
  runner_wait(runner, step->duration);
}

void step_load_map(Runner *runner, const LoadMapStep *step) {
  Game *game = runner->game;
  Error error;
  runner_end(runner);
  SceneChange change = {.scene = step->map, .hops = game->state.change.hops + 1};
  if (change.hops > MAX_CHAIN)
    runner_warn(
        runner, "script_loop",
        "%d maps in a row have loaded another without waiting, so \"%.100s\" is not loaded.",
        MAX_CHAIN, game_chars(game, step->map));
  else if (!game_change_scene(game, change, &error))
    runner_warn(runner, "scene_not_found", "%s", error.message);
}
