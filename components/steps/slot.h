/* Slots: the onLoad, onTick and onInteract of an entity, and the first two of a scene. Each runs
 * one step script, and keeps its position in that script between frames. */
#pragma once

#include "components/steps/runner.h"

static inline Scripting *scripting_here(const Game *game) { return scripting_of(game, WORLD_ROOT); }

/* NULL where the owner has no such slot. */
Slot *slot_of(Game *game, Entity owner, SlotKind kind);

/* Where its owner keeps the name of the slot's script. The slot must exist. */
Text *slot_setting(const Game *game, Entity owner, SlotKind kind);

/* Stops the slot and takes up the new script, if that name has changed. */
void slot_follow_setting(Game *game, Entity owner, SlotKind kind);

/* Stops the slot, and closes its dialogue. */
void slot_drop(Game *game, Entity owner, SlotKind kind);

static inline bool slot_is_running(const Slot *slot) { return slot->is_due || slot->stack.count; }

/* Whether the slot is playing something out that will end by itself. */
bool slot_is_busy(const Game *game, const Slot *slot);

/* Runs its steps until one waits. `queue` may be NULL. */
void slot_run(Game *game, RunQueue *queue, Entity owner, SlotKind kind);

/* Gives an entity that has just been woken its turn in this frame, if that is still to come. */
void run_queue_add(Game *game, RunQueue *queue, Entity entity);

/* Adds the walks that scripts make worth taking, where `moves` asks for walks. */
void script_walks_offer(const Game *game, Moves *moves);
