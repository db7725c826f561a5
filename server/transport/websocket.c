#include "transport/websocket.h"

#include <libwebsockets.h>

enum { MAX_WEBSOCKETS = 1024 };

struct WebSockets {
  Workspace *workspace;
  void *loops[1];
  struct lws_context *context;
  struct lws_vhost *vhost;
  const Client *arriving; /* while a connection is being adopted */
};

/* libwebsockets keeps one with each connection, zeroed at first. */
typedef struct {
  Channel channel;
  struct lws *wsi; /* NULL unless it is open */
  Buffer queue;    /* lines, after the room that libwebsockets needs before a message */
  size_t sent;     /* of the queue */
} WebSocket;

static void wake(Channel *channel) {
  lws_callback_on_writable(CONTAINER_OF(channel, WebSocket, channel)->wsi);
}

static bool open_socket(WebSocket *socket, struct lws *wsi) {
  const WebSockets *sockets = lws_context_user(lws_get_context(wsi));
  if (!sockets->arriving) return false;
  socket->wsi = wsi;
  Session *session = session_create(sockets->workspace, sockets->arriving);
  channel_open(&socket->channel, session, wake);
  channel_take_notifications(&socket->channel);
  session_release(session);
  wake(&socket->channel); /* messages that came with the request wait for an event */
  return true;
}

static void receive(WebSocket *socket, const char *bytes, size_t length) {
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

static bool write_queue(WebSocket *socket) {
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

static void close_socket(WebSocket *socket) {
  channel_close(&socket->channel);
  buffer_free(&socket->queue);
  socket->wsi = NULL;
}

/* Anything but 0 closes the connection. */
static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
  WebSocket *socket = user;
  bool is_open = socket && socket->wsi;
  switch (reason) {
  case LWS_CALLBACK_ESTABLISHED: return socket && open_socket(socket, wsi) ? 0 : -1;
  case LWS_CALLBACK_RECEIVE:
    if (is_open) receive(socket, in, length);
    return 0;
  case LWS_CALLBACK_SERVER_WRITEABLE: return !is_open || write_queue(socket) ? 0 : -1;
  case LWS_CALLBACK_WS_SERVER_DROP_PROTOCOL:
  case LWS_CALLBACK_CLOSED:
    if (is_open) close_socket(socket);
    return 0;
  default: return 0;
  }
}

Refusal websocket_admit(const HttpServer *server, const HttpHead *head, Client *client) {
  Refusal refusal = http_server_admit(server, head, true, client);
  if (refusal.status) return refusal;
  if (strcmp(head->path, "/mcp") != 0) return (Refusal){404, "The WebSocket is at /mcp."};
  if (!head->websocket.key || !head->websocket.version)
    return (Refusal){400, "A WebSocket needs a Sec-WebSocket-Key and a Sec-WebSocket-Version."};
  return refusal;
}

void websocket_adopt(WebSockets *sockets, const Stream *stream, const HttpHead *head,
                     const Client *client) {
  int fd = stream_copy_socket(stream);
  if (fd < 0) return;
  /* libwebsockets answers the handshake from a request that it parses itself, within this call. */
  Buffer input = {0};
  buffer_format(&input,
                "GET /mcp HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
                "Upgrade: websocket\r\nSec-WebSocket-Key: %s\r\nSec-WebSocket-Version: %s\r\n",
                head->websocket.key, head->websocket.version);
  if (head->websocket.protocol)
    buffer_format(&input, "Sec-WebSocket-Protocol: %s\r\n", head->websocket.protocol);
  buffer_add_string(&input, "\r\n");
  buffer_add(&input, stream->input, stream->input_length);
  sockets->arriving = client;
  lws_adopt_socket_vhost_readbuf(sockets->vhost, fd, input.bytes, input.length);
  sockets->arriving = NULL;
  buffer_free(&input);
}

WebSockets *websockets_create(Workspace *workspace) {
  WebSockets *sockets = memory_zeroed(1, sizeof *sockets);
  *sockets = (WebSockets){.workspace = workspace, .loops = {workspace->loop}};
  return sockets;
}

bool websockets_start(WebSockets *sockets, Error *error) {
  static const struct lws_protocols protocols[] = {
      {.name = "mcp",
       .callback = on_event,
       .per_session_data_size = sizeof(WebSocket),
       .rx_buffer_size = 16 << 10,
       .tx_packet_size = 1 << 20},
      {0},
  };
  struct lws_context_creation_info info = {
      .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                 LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
      .port = CONTEXT_PORT_NO_LISTEN_SERVER,
      .protocols = protocols,
      .foreign_loops = sockets->loops,
      .pcontext = &sockets->context,
      .user = sockets,
      .uid = (uid_t)-1,
      .gid = (gid_t)-1,
      .pt_serv_buf_size = 64 << 10,
      .fd_limit_per_thread = MAX_WEBSOCKETS,
  };
  lws_set_log_level(0, NULL);
  sockets->context = lws_create_context(&info);
  if (sockets->context) sockets->vhost = lws_create_vhost(sockets->context, &info);
  return sockets->vhost ||
         error_set(error, ERROR_IO,
                   "libwebsockets can't start. It needs its libuv plug-in, which on Debian is "
                   "the package libwebsockets-evlib-uv.");
}

void websockets_close(WebSockets *sockets) {
  if (sockets->context) lws_context_destroy(sockets->context);
}

void websockets_destroy(WebSockets *sockets) {
  /* On a loop that is not its own, libwebsockets frees itself only when told a second time. */
  if (sockets->context) lws_context_destroy(sockets->context);
  free(sockets);
}
