/* MCP over WebSocket, one message in each. libwebsockets takes over a connection once its request
 * to upgrade has been read and admitted. */
#pragma once

#include "transport/http_server.h"
#include "transport/stream.h"

/* Ending takes two steps, and the loop must be run to its end between them. Both are due even where
 * starting failed. */
WebSockets *websockets_create(Workspace *workspace);
bool websockets_start(WebSockets *sockets, Error *error);
void websockets_close(WebSockets *sockets);
void websockets_destroy(WebSockets *sockets);

/* Fills `client` for a request to upgrade that is let in. */
Refusal websocket_admit(const HttpServer *server, const HttpHead *head, Client *client);

/* Goes on with a copy of the stream's socket, and with its unread input. The caller destroys the
 * stream. */
void websocket_adopt(WebSockets *sockets, const Stream *stream, const HttpHead *head,
                     const Client *client);
