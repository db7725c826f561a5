#include "engine/game/controls.h"

#include "engine/game/internal.h"

static void add(Controls *controls, Text name, bool is_shortcut) {
  const Game *game = controls->game;
  Text action = name ? input_find(game->texts, game->content, game_chars(game, name), NULL) : 0;
  if (!action) return;
  array_each (known, &controls->items) {
    if (known->action != action) continue;
    known->is_shortcut &= is_shortcut;
    return;
  }
  array_push(&controls->items, (Control){action, is_shortcut});
}

void controls_add(Controls *controls, Text action) { add(controls, action, false); }
void controls_add_shortcut(Controls *controls, Text action) { add(controls, action, true); }

/* Whatever else takes a key just now, such as a conversation, says so among its moves. */
static void add_presses(Controls *controls) {
  Moves moves = {0};
  game_list_moves(controls->game, &moves);
  array_each (act, &moves.acts)
    if (act->type == ACT_PRESS) controls_add(controls, act->name);
  array_free(&moves.acts);
}

void controls_write(JsonWriter *writer, const Game *game) {
  Controls controls = {game};
  each_active (component, game->world, game->engine->with.controls)
    component_type(game->world, component)->hooks.controls(game, component, &controls);
  add_presses(&controls);
  write_array(writer, "controls");
  array_each (control, &controls.items) {
    write_object(writer, NULL);
    write_string(writer, "action", game_chars(game, control->action));
    if (control->is_shortcut) write_boolean(writer, "isShortcut", true);
    write_object_end(writer);
  }
  write_array_end(writer);
  array_free(&controls.items);
  write_array(writer, "held");
  array_each (input, &game->inputs)
    if (act_concerns(game, game->viewer, input->team))
      write_string(writer, NULL, game_chars(game, input->action));
  write_array_end(writer);
}
