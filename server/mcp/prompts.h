/* What the server says to a model: its standing instructions, and prompts that a user can pick. */
#pragma once

#include "mcp/request.h"

extern const char prompts_instructions[];

/* The methods prompts/list and prompts/get. */
void prompts_list(Request *request);
void prompts_get(Request *request);
