/* Renames a thing in every file of a Draft that names it: scenes, prefabs, tables, step scripts,
 * tests and project.json. Lua is only searched, since no schema says what its strings mean. */
#pragma once

#include "project/rename/draft.h"

typedef struct {
  json_t *rewrote;  /* the caller's array, for a {file, place, from, to} of each use */
  json_t *mentions; /* and for a {file, line, text} of each line that may name it still */
  json_t *warnings; /* and for a sentence on each thing that will go on sending an old message */
} RenameReport;

/* `what` is as the operation `rename` has it. After a failure the draft is good only to be freed.
 */
bool rename_everywhere(Draft *draft, const char *what, const char *from, const char *to,
                       RenameReport report, Error *error);
