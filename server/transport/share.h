/* Several servers on one project. The first owns it. The others keep their own clients, sessions
 * and flags, and pass only calls to it; so when it goes, one of them can open the project and carry
 * on, with nothing for a client to do. */
#pragma once

#include "host/workspace.h"

typedef struct Share Share;

/* Opens the workspace, or has its calls go to the server that owns the project. */
Share *share_join(Workspace *workspace, Error *error);

/* Closes the workspace, and lets another server take over. */
void share_leave(Share *share);
