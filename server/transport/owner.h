/* The server that has a project open answers the calls of the other servers on it. */
#pragma once

#include "host/workspace.h"

typedef struct Owner Owner;

/* Takes over the listening socket. */
Owner *owner_create(Workspace *workspace, int listener);

/* Runs the loop until the others have the replies that they are owed, or for a second at most. */
void owner_destroy(Owner *owner);
