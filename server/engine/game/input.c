#include "engine/game/input.h"

#include "base/spelling.h"
#include "engine/game/internal.h"

static bool is_for(const Game *game, const HeldInput *input, Text action, Text team) {
  return game->world == array_last(&game->stack) && text_same(game->texts, input->action, action) &&
         act_concerns(game, input->team, team);
}

static bool follow(const Game *game, const HeldInput *input) {
  game_resume_cause(game->world->game, input->cause);
  return true;
}

bool input_is_held(const Game *game, Text action, Text team) {
  array_each (input, &game->inputs)
    if (is_for(game, input, action, team)) return follow(game, input);
  return false;
}

bool input_was_pressed(const Game *game, Text action, Text team) {
  array_each (input, &game->inputs) {
    if (!is_for(game, input, action, team)) continue;
    if (input_is_direction(input->action)) world_note_read(game->world, READS_PRESSES);
    if (input->since == game->state.frame) return follow(game, input);
  }
  return false;
}

Vec2 input_direction(const Game *game, Text team) {
  return vec2(input_is_held(game, TEXT_RIGHT, team) - input_is_held(game, TEXT_LEFT, team),
              input_is_held(game, TEXT_DOWN, team) - input_is_held(game, TEXT_UP, team));
}

static void let_go(Game *game, Text action, Text team) {
  for (size_t i = game->inputs.count; i--;)
    if (is_for(game, &game->inputs.items[i], action, team)) array_remove(&game->inputs, i);
}

void input_consume(Game *game, Text action) { let_go(game, action, 0); }

void input_apply(Game *game, const Act *act) {
  let_go(game, act->name, act->team);
  if (act->type == ACT_RELEASE) return;
  int32_t now = game->state.frame;
  int64_t until = act->type == ACT_HOLD ? INT32_MAX : (int64_t)now + MAX(act->frames, 1) - 1;
  array_push(&game->inputs, (HeldInput){act->name, act->team, now, (int32_t)MIN(until, INT32_MAX),
                                        game_cause(game)});
}

void input_expire(Game *game) {
  game->state.button.was_pressed = game->state.button.was_released = false;
  for (size_t i = game->inputs.count; i--;)
    if (game->inputs.items[i].until < game->state.frame) array_remove(&game->inputs, i);
}

enum { BUILT_IN = TEXT_END_TURN - TEXT_LEFT + 1 };

size_t input_count(const Content *content) { return BUILT_IN + content->inputs.count; }

Text input_at(const Content *content, size_t index) {
  return index < BUILT_IN ? TEXT_LEFT + (Text)index : content->inputs.items[index - BUILT_IN];
}

Text input_find(const Texts *texts, const Content *content, const char *name, Error *error) {
  Nearest nearest = {.wanted = name};
  for (size_t i = 0; i < input_count(content); i++) {
    Text input = input_at(content, i);
    if (spelling_same(text_chars(texts, input), name)) return input;
    if (error) nearest_offer(&nearest, text_chars(texts, input));
  }
  error_fill(error, ERROR_NOT_FOUND,
             "There is no input action \"%.100s\"; project.json's \"inputs\" can add one.", name);
  nearest_explain(&nearest, error);
  return 0;
}
