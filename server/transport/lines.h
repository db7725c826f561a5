/* MCP as one message a line: on stdio, and on the local socket between servers. */
#pragma once

#include "mcp/channel.h"
#include "transport/stream.h"

typedef struct Lines Lines;

/* `on_end` is called once, when the input has ended and all replies have gone out, or when they
 * can't. It may destroy the Lines. */
Lines *lines_create(Session *session, int in, int out, void (*on_end)(Lines *lines, void *owner),
                    void *owner);

Channel *lines_channel(Lines *lines);

/* Takes no more input, has running calls reply with what they have, then ends. */
void lines_drain(Lines *lines);

void lines_destroy(Lines *lines);
