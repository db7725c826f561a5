/* The methods of MCP, in both of its eras. */
#pragma once

#include "mcp/request.h"

/* Takes one parsed message, which may be anything. */
void methods_receive(Channel *channel, Batch *batch, json_t *message);

void methods_reply_tool_error(Request *request, const Error *error);
