/* One HTTP request and its response: Streamable HTTP at /mcp, or a file of the inspector.
 * Functions that return false close the connection. */
#pragma once

#include "transport/site.h"

Exchange *exchange_create(Site *site, struct lws *wsi);
void exchange_receive(Exchange *exchange, const char *bytes, size_t length);
bool exchange_end_body(Exchange *exchange);

/* May destroy the exchange, by way of libwebsockets. */
bool exchange_write(Exchange *exchange);

/* Sends something on a response that is still open, which shows whether anyone is left to read it.
 */
void exchange_beat(Exchange *exchange);

void exchange_destroy(Exchange *exchange);
