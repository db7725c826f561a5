/* One port on the workspace's loop: MCP over WebSocket and Streamable HTTP at /mcp, and the
 * inspector at /. */
#pragma once

#include "host/call.h"
#include "transport/address.h"

typedef struct Network Network;

/* Its clients start as copies of `client`. A NULL `token` lets everybody in. */
Network *network_create(Workspace *workspace, const Client *client, const char *token);
bool network_listen(Network *network, const Address *address, Error *error);

const char *network_url(const Network *network);       /* "http://HOST:PORT/" */
const char *network_inspector(const Network *network); /* the same, with the token */
int network_port(const Network *network);

/* Ending takes two steps, and the loop must be run to its end between them. */
void network_close(Network *network);
void network_destroy(Network *network);
