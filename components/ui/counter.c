/* Counter: counts a message or follows an output, and says when it reaches its goal. */
#include "generated/counter.h"

#include "components/core/format.h"
#include "engine/draw/draw.h"

static bool is_tracking(const Counter *counter) { return counter->output || counter->track.name; }

bool counter_output_reached(const Game *game, Entity self, const Counter *counter) {
  return counter->goal > 0 && counter->value >= counter->goal;
}

static void set_count(Game *game, Entity self, Counter *counter, double count) {
  if (isfinite(count)) counter->value = count;
  bool was_reached = counter->was_reached;
  counter->was_reached = counter_output_reached(game, self, counter);
  if (was_reached || !counter->was_reached) return;
  game_note(game, "its count reached the goal of %g", counter->goal);
  game_send(game, self, counter->goal_message, value_number(counter->value));
}

void counter_update(Game *game, Entity self, Counter *counter) {
  Output output;
  double count = 0;
  if (!is_tracking(counter)) {
    count = counter->value;
    component_sleep(game->world, &counter->base);
  } else if (output_follow(game, self, &counter->track, counter->output, &counter->tracked,
                           &output)) {
    value_as_number(output_read(game->world, output), &count);
  }
  set_count(game, self, counter, count);
}

void counter_start(Game *game, Entity self, Counter *counter) {
  counter_update(game, self, counter);
}

void counter_changed(Game *game, Entity self, Counter *counter, int property) {
  if (property == COUNTER_GOAL) component_note_read(game->world, &counter->base);
  counter->tracked = (OutputLink){0};
}

bool counter_hear(Game *game, Entity self, Counter *counter, const Message *message) {
  if (is_tracking(counter)) return false;
  counter_do_add(game, self, counter,
                 message->data.kind == VALUE_NUMBER ? message->data.number : 1);
  return true;
}

void counter_do_add(Game *game, Entity self, Counter *counter, double amount) {
  set_count(game, self, counter, counter->value + amount);
}

void counter_do_reset(Game *game, Entity self, Counter *counter) {
  set_count(game, self, counter, 0);
}

void counter_caption(const Game *game, Entity self, const Counter *counter, Buffer *words) {
  FormatArg args[] = {{.value = value_number(counter->value)},
                      {.value = value_number(counter->goal)}};
  format_fill(words, game->world, counter->format, args, COUNT_OF(args));
}

Text counter_get_text(const Game *game, Entity self, const Counter *counter) {
  component_note_read(game->world, &counter->base);
  Buffer words = {0};
  counter_caption(game, self, counter, &words);
  Text text = text_intern(game->texts, words.bytes, words.length);
  buffer_free(&words);
  return text;
}

void counter_draw(const Game *game, Entity self, const Counter *counter, DrawList *list) {
  if (label_of(game, self) || !counter->format) return;
  const char *words = game_chars(game, counter_get_text(game, self, counter));
  draw_text(list, (DrawText){.chars = words, .size = 0.6, .color = COLOR_WHITE});
}
