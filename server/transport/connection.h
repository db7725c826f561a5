/* One TCP connection that speaks HTTP/1.1: its requests in turn, its time limits, and its end. It
 * is listed in its HttpServer until it closes or becomes a WebSocket. */
#pragma once

#include "transport/http_server.h"

void connection_accept(HttpServer *server, uv_stream_t *listener);
void connection_destroy(Connection *connection);
