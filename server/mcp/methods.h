/* Checks each JSON-RPC message and dispatches it to its MCP method, in any protocol version. */
#pragma once

#include "mcp/request.h"

/* Takes one parsed message, which may be anything. */
void methods_receive(Channel *channel, Batch *batch, json_t *message);

void methods_reply_tool_error(Request *request, const Error *error);
