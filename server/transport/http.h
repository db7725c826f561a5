/* One HTTP request and its response: Streamable HTTP at /mcp, or a file of the inspector. */
#pragma once

#include "transport/http_server.h"
#include "transport/stream.h"

typedef enum {
  EXCHANGE_AWAITING_BODY,
  EXCHANGE_AWAITING_REPLY,
  EXCHANGE_STREAMING,
  EXCHANGE_ANSWERED, /* all of the response has been appended, perhaps before the body's end */
} ExchangeState;

/* The response is appended to `out`, and `stream` is woken when there is more of it to write. All
 * four arguments must outlive the exchange. */
Exchange *exchange_create(HttpServer *server, const HttpHead *head, Stream *stream, Buffer *out);
void exchange_destroy(Exchange *exchange);

void exchange_receive(Exchange *exchange, const char *bytes, size_t length);
void exchange_end_body(Exchange *exchange);

/* Adds what there is of the response, as fast as the client reads it. */
void exchange_write(Exchange *exchange);

/* Sends a comment on a response that is still open, to learn whether the client has gone. */
void exchange_keep_alive(Exchange *exchange);

ExchangeState exchange_state(const Exchange *exchange);

/* Whether this is the last response on its connection; and makes it so. */
bool exchange_must_close(const Exchange *exchange);
void exchange_close_after(Exchange *exchange);
