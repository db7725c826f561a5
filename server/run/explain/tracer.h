/* Replays one frame with tracing on, and captures the stack of nested steps (update, action,
 * message delivery) at the moment that a value changed or something was deferred. */
#pragma once

#include "engine/query/reading.h"
#include "run/recording.h"

typedef enum {
  STEP_START,
  STEP_UPDATE,
  STEP_ACT,
  STEP_ACTION,
  STEP_HEARD,
  STEP_ENGINE,
  STEP_EDIT
} TracedKind;

typedef struct {
  Text file;
  int number; /* 0 for none */
} SourceLine;

typedef struct {
  TracedKind kind;
  int32_t frame;
  uint32_t id; /* of its entity; 0 for none */
  Text entity_name;
  const ComponentType *type; /* may be NULL */
  Text name;                 /* the action, the message that it heard, or what the engine did */
  Text json;                 /* what it was done with, the message's data, the act or the edit */
  Text note;                 /* the latest that it made */
  Text sent;                 /* the message that it was sending at that moment */
  Cause cause;               /* where it does not follow from the step around it */
  SourceLine line;           /* of a script, that was running at that moment */
} TracedStep;

typedef Array(TracedStep) TracedSteps; /* the outermost first */

typedef struct {
  TracedSteps steps;
  Text from, to; /* JSON */
} TracedChange;

/* The last change of a reading in a frame; false if it had none. In frame 0, a value counts from
 * when the scene is loaded and nothing has started. */
bool trace_change(Playhead *head, const Recording *recording, int32_t frame, const Reading *reading,
                  TracedChange *change);

/* Replaces `steps` with those that a cause stands for. */
void trace_cause(Playhead *head, const Recording *recording, Cause cause, TracedSteps *steps);
