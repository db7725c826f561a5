/* MCP over a WebSocket, one message a frame. Functions that return false close the connection. */
#pragma once

#include "transport/site.h"

typedef struct WebSocket WebSocket;

/* Before the upgrade. Where it says no, it has sent the reason. */
bool websocket_confirm(const Site *site, struct lws *wsi, const char *upgrade);

WebSocket *websocket_create(const Site *site, struct lws *wsi); /* NULL where it is refused */
void websocket_receive(WebSocket *socket, const char *bytes, size_t length);
bool websocket_write(WebSocket *socket);
void websocket_destroy(WebSocket *socket);
