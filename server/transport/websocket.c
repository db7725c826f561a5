#include "transport/websocket.h"

#include <strings.h>

struct WebSocket {
  Channel channel;
  struct lws *wsi;
  Buffer queue; /* lines, after the room that libwebsockets needs before a message */
  size_t sent;  /* of the queue */
};

bool websocket_confirm(const Site *site, struct lws *wsi, const char *upgrade) {
  Arena arena = {0};
  Head head;
  Client client;
  site_read_head(wsi, &arena, &head);
  Refusal refusal = site_admit(site, &head, true, &client);
  if (!refusal.status && strcasecmp(upgrade, "websocket") != 0)
    refusal = (Refusal){400, "This server speaks HTTP/1.1, and upgrades only to WebSocket."};
  if (!refusal.status && strcmp(head.path, "/mcp") != 0)
    refusal = (Refusal){404, "The WebSocket is at /mcp."};
  arena_free(&arena);
  if (!refusal.status) return true;
  Buffer response = {0};
  site_write_refusal(&response, refusal);
  site_send(wsi, &response);
  return false;
}

static void wake(Channel *channel) {
  lws_callback_on_writable(CONTAINER_OF(channel, WebSocket, channel)->wsi);
}

WebSocket *websocket_create(const Site *site, struct lws *wsi) {
  Arena arena = {0};
  Head head;
  Client client;
  WebSocket *socket = NULL;
  site_read_head(wsi, &arena, &head);
  if (!site_admit(site, &head, true, &client).status) {
    socket = memory_zeroed(1, sizeof *socket);
    socket->wsi = wsi;
    Session *session = session_create(site->workspace, &client);
    channel_open(&socket->channel, session, wake);
    channel_take_notifications(&socket->channel);
    session_release(session);
  }
  arena_free(&arena);
  return socket;
}

void websocket_receive(WebSocket *socket, const char *bytes, size_t length) {
  channel_add(&socket->channel, bytes, length);
  if (!lws_is_final_fragment(socket->wsi)) return;
  channel_end_message(&socket->channel);
  if (!channel_is_ready(&socket->channel)) lws_rx_flow_control(socket->wsi, 0);
}

static bool refill(WebSocket *socket) {
  Buffer *out = &socket->channel.out;
  buffer_free(&socket->queue);
  socket->sent = 0;
  if (!out->length) return false;
  buffer_reserve(&socket->queue, LWS_PRE + out->length);
  socket->sent = socket->queue.length = LWS_PRE;
  buffer_add(&socket->queue, out->bytes, out->length);
  buffer_free(out);
  return true;
}

bool websocket_write(WebSocket *socket) {
  Buffer *queue = &socket->queue;
  size_t held = 0; /* by libwebsockets, at most */
  while (socket->sent < queue->length || refill(socket)) {
    char *line = queue->bytes + socket->sent;
    size_t length = (size_t)((char *)memchr(line, '\n', queue->length - socket->sent) - line);
    if (lws_write(socket->wsi, (unsigned char *)line, length, LWS_WRITE_TEXT) < 0) return false;
    socket->sent += length + 1;
    if (lws_partial_buffered(socket->wsi)) {
      held = length;
      lws_callback_on_writable(socket->wsi);
      break;
    }
  }
  channel_set_sending(&socket->channel, queue->length - socket->sent + held);
  if (channel_is_ready(&socket->channel)) lws_rx_flow_control(socket->wsi, 1);
  return true;
}

void websocket_destroy(WebSocket *socket) {
  channel_close(&socket->channel);
  buffer_free(&socket->queue);
  free(socket);
}
