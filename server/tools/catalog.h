/* The table of all tools. It is generated from schema/tools, as is "tools/handlers.h". */
#pragma once

#include "base/json_writer.h"
#include "host/tool.h"

extern const Tool tools[];
extern const size_t tools_count;
extern const char tools_list[]; /* the JSON array that tools/list replies with */

const Tool *tools_find(const char *name, Error *error);

/* From names of families or of tools, as in "edit,play,help": all the other tools, as bits by their
 * index. */
bool tools_parse_families(const char *names, uint64_t *others, Error *error);

/* `tools_list`, without the tools whose bits are set. */
void tools_write_list(JsonWriter *writer, const char *key, uint64_t unlisted);

/* Without the shared groups: what the tool takes as one operation among several. */
static inline Parameters tools_own_parameters(const Tool *tool) {
  return (Parameters){tool->parameters.items, tool->own_count};
}
