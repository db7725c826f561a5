/* Keeps .diorama whole while a server runs. What another program deletes there, as `git clean`
 * does, and what the disk refused for a while, is written again: before the next call, within a
 * second when there is none, and as the project closes.
 *
 * It writes nothing until someone who may write has used the workspace. */
#pragma once

#include "host/tool.h"
#include "host/workspace.h"

Repairer *repairer_create(Workspace *workspace);
void repairer_destroy(Repairer *repairer);

/* For a server that may write, so that it need not wait for its first call. */
void repairer_allow_writes(Repairer *repairer);

/* Adds a small file of .diorama, which is written again whenever it is missing. */
void repairer_add_file(Repairer *repairer, const char *name, const char *text);
void repairer_forget_files(Repairer *repairer);

void repairer_project_opened(Repairer *repairer);

/* Before each step of a call. It tells the journal whether the client may write. */
void repairer_prepare(Repairer *repairer, const Tool *tool, bool may_write);

/* Looks at everything, and writes what is missing. */
void repairer_restore(Repairer *repairer);
