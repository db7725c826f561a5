/* ScriptSlots: an entity's three slots. Scripting gives them their turns. */
#include "generated/script_slots.h"

#include "components/movement/walks.h"
#include "components/steps/slot.h"

void script_slots_start(Game *game, Entity self, ScriptSlots *slots) {
  for (SlotKind kind = SLOT_LOAD; kind <= SLOT_INTERACT; kind++)
    slot_follow_setting(game, self, kind);
}

void script_slots_changed(Game *game, Entity self, ScriptSlots *slots, int property) {
  script_slots_start(game, self, slots);
}

void script_slots_stop(Game *game, Entity self, ScriptSlots *slots) {
  for (SlotKind kind = SLOT_LOAD; kind <= SLOT_INTERACT; kind++) slot_drop(game, self, kind);
}

void script_slots_do_interact(Game *game, Entity self, ScriptSlots *slots) {
  Slot *slot = &slots->interact;
  if (script_is_null(game->texts, slots->on_interact) || slot_is_running(slot)) return;
  slot->is_due = true;
  slot->has_run = slot->has_waited = false;
  slot->origin = game_cause(game);
}

bool script_slots_busy(const Game *game, Entity self, const ScriptSlots *slots) {
  return slot_is_busy(game, &slots->load) || slot_is_busy(game, &slots->tick) ||
         slot_is_busy(game, &slots->interact);
}

bool script_slots_wanders(const Game *game, Entity self, const ScriptSlots *slots) {
  const Slot *tick = &slots->tick;
  bool walks_itself =
      tick->walk.walker.slot ? entity_equal(tick->walk.walker, self) : tick->walk.path.count > 0;
  return tick->is_looping && walks_itself && walks_is_bystander(game, self);
}
