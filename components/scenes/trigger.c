/* Trigger: when its message arrives, it does an action on its targets. */
#include "generated/trigger.h"

#include "components/scenes/minigame.h"

static bool is_from_its_sender(Game *game, Entity self, Trigger *trigger, const Message *message) {
  if (!trigger->from.name) return true;
  Entity sender = link_find(game, self, &trigger->from);
  return entity_exists(game->world, message->sender) &&
         entity_is_inside(game->world, message->sender, sender);
}

static void find_targets(Game *game, Entity self, const Trigger *trigger, Entities *targets) {
  TextSpan names = text_items(game->texts, trigger->targets.items);
  if (!names.count) array_push(targets, self);
  array_each (name, &names) {
    size_t before = targets->count;
    lookup_all_nearest(game->world, self, *name, targets);
    if (targets->count == before)
      game_warn(
          game, self, "unknown_target",
          "The Trigger on \"%.100s\" can't %.100s \"%.100s\": no active entity has that name.",
          entity_name(game->world, self), game_chars(game, trigger->action),
          game_chars(game, *name));
  }
}

static void warn_of_action(Game *game, Entity self, const Trigger *trigger, Entity target) {
  Error error;
  if (!action_check(game->world, target, game_chars(game, trigger->action), NO_VALUE, &error))
    game_warn(game, self, "unknown_action", "The Trigger on \"%.100s\" did nothing: %s",
              entity_name(game->world, self), error.message);
}

static void do_on_targets(Game *game, Entity self, const Trigger *trigger, Value with) {
  Entities *targets = &game->targets;
  size_t first = targets->count;
  find_targets(game, self, trigger, targets);
  bool was_done = false;
  for (size_t i = first; i < targets->count; i++)
    was_done |= game_do(game, targets->items[i], trigger->action, with);
  if (!was_done && targets->count > first)
    warn_of_action(game, self, trigger, targets->items[first]);
  targets->count = first;
}

bool trigger_hear(Game *game, Entity self, Trigger *trigger, const Message *message) {
  if (!is_from_its_sender(game, self, trigger, message)) return false;
  count_up(&trigger->fired);
  game_reach(game, REACHED_TRIGGER, game_chars(game, trigger->message),
             game_chars(game, trigger->action), &trigger->base);
  bool uses_number = trigger->use_message_number && message->data.kind == VALUE_NUMBER;
  if (uses_number) game_note_data_read(game, message);
  if (trigger->action)
    do_on_targets(game, self, trigger, uses_number ? message->data : value_text(trigger->with));
  return true;
}

void trigger_parts(const Game *game, Entity self, const Trigger *trigger, PartList *list) {
  Reached part = {REACHED_TRIGGER, world_chars(list->world, trigger->message),
                  world_chars(list->world, trigger->action), &trigger->base};
  list->add(list, &part, NULL);
}

static void set_flag(Game *game, Entity self, Text flag, bool is_set) {
  if (flag)
    game_set_flag(game, flag, is_set);
  else
    game_warn(game, self, "bad_action_value",
              "SetFlag and ClearFlag need a flag's name in `with`.");
}

void trigger_do_set_flag(Game *game, Entity self, Trigger *trigger, Text flag) {
  set_flag(game, self, flag, true);
}

void trigger_do_clear_flag(Game *game, Entity self, Trigger *trigger, Text flag) {
  set_flag(game, self, flag, false);
}

void trigger_do_load_scene(Game *game, Entity self, Trigger *trigger, Text scene) {
  game_go_to_scene(game, self, scene);
}

void trigger_do_play_minigame(Game *game, Entity self, Trigger *trigger, Text scene) {
  minigame_play(game, self, scene);
}

void trigger_do_win_minigame(Game *game, Entity self, Trigger *trigger, int32_t score) {
  minigame_finish(game, self, (MinigameResult){RESULT_WON, score});
}

void trigger_do_lose_minigame(Game *game, Entity self, Trigger *trigger, int32_t score) {
  minigame_finish(game, self, (MinigameResult){RESULT_LOST, score});
}

void trigger_do_forget_scene(Game *game, Entity self, Trigger *trigger, Text scene) {
  Error error;
  if (!game_forget_scene(game, scene, &error))
    game_warn(game, self, "unknown_scene", "\"%.100s\" can't forget a scene: %s",
              entity_name(game->world, self), error.message);
}
