/* The table of all tools. It is generated from schema/tools, as is "tools/handlers.h". */
#pragma once

#include "host/tool.h"

extern const Tool tools[];
extern const size_t tools_count;
extern const char tools_list[]; /* the JSON array that tools/list replies with */

const Tool *tools_find(const char *name, Error *error);

/* Without the shared groups: what the tool takes as one operation among several. */
static inline Parameters tools_own_parameters(const Tool *tool) {
  return (Parameters){tool->parameters.items, tool->own_count};
}
