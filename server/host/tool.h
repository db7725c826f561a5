/* The description of one tool: its name, its handler, its parameters and what it may change. */
#pragma once

#include "base/error.h"
#include "host/arguments.h"

typedef struct Call Call;

/* What a tool may change, which decides whether a read-only client may call it. */
typedef enum {
  EFFECT_READS,  /* nothing */
  EFFECT_PLAYS,  /* runs */
  EFFECT_EDITS,  /* the run that it is given, else a scene */
  EFFECT_WRITES, /* the project */
} ToolEffect;

typedef struct {
  const char *name;
  bool (*handler)(Call *call);
  ToolEffect effect;
  bool seat;             /* whether a player who holds only a seat may call it */
  Parameters parameters; /* its own first, then those of the groups that it includes */
  size_t own_count;
  const char *const *brief_omits; /* paths of keys that a brief reply goes without; or NULL */
  const char *brief_more;         /* how to get them */
} Tool;
