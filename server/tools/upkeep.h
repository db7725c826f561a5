/* Keeps .diorama whole while a server runs. What another program deletes there, as `git clean`
 * does, and what the disk refused for a while, is written again: before the next call, within a
 * second when there is none, and as the project closes.
 *
 * It writes nothing until someone who may write has used the workspace. */
#pragma once

#include "tools/tool.h"
#include "tools/workspace.h"

Upkeep *upkeep_create(Workspace *workspace);
void upkeep_destroy(Upkeep *upkeep);

/* For a server that may write, so that it need not wait for its first call. */
void upkeep_permit(Upkeep *upkeep);

/* Adds a small file of .diorama, which is written again whenever it is missing. */
void upkeep_add_file(Upkeep *upkeep, const char *name, const char *text);
void upkeep_forget_files(Upkeep *upkeep);

void upkeep_project_opened(Upkeep *upkeep);

/* Before each step of a call. It tells the journal whether the client may write. */
void upkeep_prepare(Upkeep *upkeep, const Tool *tool, bool may_write);

/* Looks at everything, and writes what is missing. */
void upkeep_restore(Upkeep *upkeep);
