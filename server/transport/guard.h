/* Access control for network clients. The token keeps out other users and machines; the checks of
 * Host and Origin keep out web pages that the user happens to have open. */
#pragma once

#include "host/workspace.h"
#include "os/secret.h"

typedef struct {
  const Workspace *workspace;
  const char *token; /* NULL lets everybody in */
  const char *host;  /* as given to --listen */
  bool is_loopback;
} Guard;

/* The two headers, NULL where absent. */
bool guard_allows_origin(const Guard *guard, const char *host, const char *origin);

/* Where the token is a seat's handle, `*seat` becomes `token`; else NULL. */
bool guard_admits(const Guard *guard, const char *token, const char **seat);
