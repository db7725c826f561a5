/* The tools, as schema/tools declares them. "tools/handlers.h" is generated from the same files. */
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
} Tool;

extern const Tool tools[];
extern const size_t tools_count;
extern const char tools_list[]; /* the JSON array that tools/list replies with */

const Tool *tools_find(const char *name, Error *error);

/* Without the shared groups: what the tool takes as one operation among several. */
static inline Parameters tools_own_parameters(const Tool *tool) {
  return (Parameters){tool->parameters.items, tool->own_count};
}
