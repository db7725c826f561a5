/* The interpreter of step scripts, as the code of a step sees it. A Runner runs the script of one
 * slot (an onLoad, onTick or onInteract).
 *
 * A step that waits is run again in each frame, until it stops waiting. The entities that its keys
 * name are found before its first run only, and it is skipped if one is missing. */
#pragma once

#include <assert.h>

#include "engine/query/reading.h"
#include "generated/components.h"
#include "generated/steps.h"

typedef enum { SLOT_NONE, SLOT_LOAD, SLOT_TICK, SLOT_INTERACT } SlotKind;

/* The entities whose slots have their turn in this frame, in tree order. */
typedef struct RunQueue RunQueue;

struct Runner {
  Game *game;
  Scripting *scripting;
  RunQueue *queue; /* NULL outside the scripts phase */
  Entity owner;    /* WORLD_ROOT for the scene */
  SlotKind kind;
  Slot *slot;
  CallFrame at;      /* the step being run */
  const Step *steps; /* of its script */
  int32_t elapsed;   /* frames for which it has waited; 0 on its first run */
  bool is_waiting;
  bool is_undecided; /* a check that could not be made takes neither branch */
};

/* Runs this step again in the next frame. */
void runner_yield(Runner *runner);

/* Waits for `seconds`, and returns the fraction of them that has passed. */
double runner_wait(Runner *runner, double seconds);

void runner_go_to(Runner *runner, StepIndex step); /* in place of the next one */
void runner_jump(Runner *runner, Text script);
void runner_call(Runner *runner, Text script);
void runner_end(Runner *runner); /* the running script, and any that copied it in */

/* Sets a slot, giving the entity ScriptSlots if it has none. */
void runner_assign(Runner *runner, Entity owner, SlotKind kind, Text script);

/* The slot's entity, as the sender of a message. */
static inline Entity runner_sender(const Runner *runner) {
  return entity_is_root(runner->owner) ? NO_ENTITY : runner->owner;
}

/* Names the script and the step. Each step warns once in a visit to a scene. */
void runner_warn(Runner *runner, const char *code, const char *format, ...) PRINTF_LIKE(3);

/* Whether `runner_warn` would stay silent, so that the message is not worth making. */
bool runner_has_warned(Runner *runner);

/* Looks a name up from the slot's entity. `needs` is the name of a component, or NULL. */
Entity runner_find(Runner *runner, Text name, const char *needs);
void runner_warn_not_found(Runner *runner, Text name, const char *needs);

/* The field that a SET means. `entity` is the one that it names, or else its slot's. */
bool set_step_bind(World *world, const SetStep *step, Entity entity, Reading *reading,
                   Error *error);

/* Why the two special entity names may mean nothing. */
#define NO_PLAYER_SENTENCE                                                                         \
  PLAYER_ENTITY " means the entity with a Player or a controllable GridMovement, and there is "    \
                "none."
#define NO_SELF_SENTENCE SELF_ENTITY " means nothing in the scene's own slots: give an `entity`."
