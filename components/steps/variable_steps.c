/* Steps for what outlasts a map: the warp state, flags and variables. */
#include "components/steps/runner.h"

void step_set_warp_state(Runner *runner, const SetWarpStateStep *step) {
  runner->game->state.warp_state = step->string;
}

bool step_check_warp_state(Runner *runner, const CheckWarpStateStep *step) {
  return text_same(runner->game->texts, runner->game->state.warp_state, step->string);
}

void step_set_save_flag(Runner *runner, const SetSaveFlagStep *step) {
  game_set_flag(runner->game, step->save_flag, step->bool_value);
}

bool step_check_save_flag(Runner *runner, const CheckSaveFlagStep *step) {
  return game_flag(runner->game, step->save_flag);
}

static Value variable(const Game *game, Text name) {
  Value value = store_get(&game->variables, game->texts, name);
  return value.kind == VALUE_NONE ? value_number(0) : value;
}

static bool is_whole(double number) { return number == floor(number); }

static double operate(Game *game, const MutateVariableStep *step, double old) {
  double value = step->value;
  switch (step->operation) {
  case MUTATE_VARIABLE_STEP_OPERATION_SET: return value;
  case MUTATE_VARIABLE_STEP_OPERATION_ADD: return old + value;
  case MUTATE_VARIABLE_STEP_OPERATION_SUB: return old - value;
  case MUTATE_VARIABLE_STEP_OPERATION_MUL: return old * value;
  case MUTATE_VARIABLE_STEP_OPERATION_DIV:
    return is_whole(old) && is_whole(value) ? trunc(old / value) : old / value;
  case MUTATE_VARIABLE_STEP_OPERATION_MOD: return fmod(old, value); /* exact on every machine */
  case MUTATE_VARIABLE_STEP_OPERATION_RNG:
    return value < 1 ? NAN : random_below(&game->state.random, (uint32_t)clamp_to_int(value));
  }
  assert(!"every operation has a case");
  return NAN;
}

void step_mutate_variable(Runner *runner, const MutateVariableStep *step) {
  Game *game = runner->game;
  double old = NAN;
  bool is_number = value_as_number(variable(game, step->variable), &old);
  double result = operate(game, step, old);
  /* Adding 0 turns -0 into 0. */
  if (isfinite(result))
    store_set(&game->variables, game->texts, step->variable, value_number(result + 0.0));
  else
    runner_warn(runner, "bad_arithmetic", "\"%.100s\" stays as it is, because %s.",
                game_chars(game, step->variable),
                step->operation == MUTATE_VARIABLE_STEP_OPERATION_RNG
                    ? "RNG needs a `value` of 1 or more"
                : !is_number       ? "it does not hold a number"
                : step->value == 0 ? "nothing divides by 0"
                                   : "the result is too large");
}

bool step_check_variable(Runner *runner, const CheckVariableStep *step) {
  Game *game = runner->game;
  return comparison_holds(game->world, variable(game, step->variable), step->comparison,
                          step->value);
}
