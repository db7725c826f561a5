#include "components/steps/slot.h"

#include "components/movement/player.h"

Slot *slot_of(Game *game, Entity owner, SlotKind kind) {
  assert(kind != SLOT_NONE);
  if (entity_is_root(owner)) {
    Scripting *scene = scripting_here(game);
    return kind == SLOT_LOAD ? &scene->load : kind == SLOT_TICK ? &scene->tick : NULL;
  }
  ScriptSlots *slots = script_slots_of(game, owner);
  if (!slots) return NULL;
  return kind == SLOT_LOAD ? &slots->load : kind == SLOT_TICK ? &slots->tick : &slots->interact;
}

Text *slot_setting(const Game *game, Entity owner, SlotKind kind) {
  Scene *scene = &game->world->scene;
  if (entity_is_root(owner)) return kind == SLOT_LOAD ? &scene->on_load : &scene->on_tick;
  ScriptSlots *slots = script_slots_of(game, owner);
  assert(slots);
  return kind == SLOT_LOAD   ? &slots->on_load
         : kind == SLOT_TICK ? &slots->on_tick
                             : &slots->on_interact;
}

void slot_drop(Game *game, Entity owner, SlotKind kind) {
  Slot *slot = slot_of(game, owner, kind);
  assert(slot);
  slot->is_due = slot->has_run = slot->has_waited = slot->is_looping = slot->is_fading = false;
  slot->stack.count = slot->last_values.count = 0;
  slot->elapsed = 0;
  slot->walk.walker = NO_ENTITY;

  Scripting *scripting = scripting_here(game);
  if (scripting && scripting->box.slot == (int32_t)kind &&
      entity_equal(scripting->box.owner, owner))
    scripting->box = (Dialog){0};
}

void slot_follow_setting(Game *game, Entity owner, SlotKind kind) {
  Slot *slot = slot_of(game, owner, kind);
  Text script = *slot_setting(game, owner, kind);
  if (text_same(game->texts, script, slot->script)) return;
  slot_drop(game, owner, kind);
  slot->script = script;
  scripting_here(game)->has_scripts = true;
  slot->is_due = kind != SLOT_INTERACT && !script_is_null(game->texts, script);
  slot->origin = game_cause(game);
}

/* A guard's endless round is scenery: if it counted, a street with one would never be idle. */
bool slot_is_busy(const Game *game, const Slot *slot) {
  if (slot->is_due) return !slot->has_run;
  if (slot->is_fading) return true;
  if (slot->walk.walker.slot) return !slot->is_looping || player_is(game, slot->walk.walker);
  /* A pause in a cutscene, unless what it waits for is a person's answer. */
  return slot->stack.count && !slot->is_looping && !game->state.player_control &&
         !scripting_here(game)->box.slot;
}
