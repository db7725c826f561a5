/* One file of schema/components, read and checked. */
#pragma once

#include "schema/gen/fields.h"

typedef struct {
  const json_t *json;
  const char *name;
  FieldSpec takes; /* its `key` is NULL where the action takes nothing */
  bool is_deferred, has_guard;
} ActionSpec;

typedef struct {
  const char *name, *result;
  const char *extra_type, *extra; /* its one more parameter, or NULL */
  bool only_reads;
} HookSpec;

typedef struct {
  Source source;
  const char *type;   /* as users know it */
  const char *name;   /* of its struct: TurnOrder */
  const char *prefix; /* turn_order */
  const char *phase;  /* NULL where it never updates */
  int phase_index, order;
  FieldSpecs properties, live, outputs, state, cache;
  Array(ActionSpec) actions;
  Array(HookSpec) hooks;
} ComponentSpec;

ComponentSpec component_spec_read(Arena *arena, const char *path);
