/* Restores the project's .diorama folder while a server runs. Files that another program deleted,
 * as `git clean` does, or that the disk refused are written again: before the next call, within a
 * second if there is none, and when the project closes. While the project is lent, that waits.
 *
 * Nothing is written until a client that may write has used the workspace. */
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

/* Call before each step of a call. Repairs what the tool needs, and tells
 * the journal whether the client may write. */
void repairer_prepare(Repairer *repairer, const Call *call);

/* Only the latter, for a step that goes on after other clients had a turn. */
void repairer_resume(Repairer *repairer, const Call *call);

bool repairer_may_write(const Repairer *repairer);

/* Checks everything, and writes what is missing. */
void repairer_restore(Repairer *repairer);
