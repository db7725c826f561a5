#include "transport/network.h"

#include "transport/http.h"
#include "transport/websocket.h"

enum {
  BEAT_MILLISECONDS = 15000,
  IDLE_SECONDS = 300,
  STALLED_REQUEST_SECONDS = 30,
  MAX_CONNECTIONS = 1024,
};

struct Network {
  Site site;
  Arena arena;
  void *loops[1];
  struct lws_context *context;
  uv_timer_t beat;
};

/* What libwebsockets keeps for us with a connection. */
typedef struct {
  Exchange *exchange;
  WebSocket *socket;
} Connection;

static void end_connection(Connection *connection) {
  if (connection->exchange) exchange_destroy(connection->exchange);
  if (connection->socket) websocket_destroy(connection->socket);
  *connection = (Connection){0};
}

/* Returns whether the connection stays open. */
static bool handle(Site *site, struct lws *wsi, enum lws_callback_reasons reason,
                   Connection *connection, const char *in, size_t length) {
  /* An upgrade never reaches LWS_CALLBACK_HTTP, so it needs a guard of its own. */
  if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE) return websocket_confirm(site, wsi, in);
  if (!connection) return true;
  switch (reason) {
  case LWS_CALLBACK_HTTP:
    end_connection(connection);
    connection->exchange = exchange_create(site, wsi);
    return true;
  case LWS_CALLBACK_HTTP_BODY:
    if (connection->exchange) exchange_receive(connection->exchange, in, length);
    return true;
  case LWS_CALLBACK_HTTP_BODY_COMPLETION:
    return connection->exchange && exchange_end_body(connection->exchange);
  case LWS_CALLBACK_HTTP_WRITEABLE:
    return !connection->exchange || exchange_write(connection->exchange);
  case LWS_CALLBACK_ESTABLISHED:
    connection->socket = websocket_create(site, wsi);
    return connection->socket != NULL;
  case LWS_CALLBACK_RECEIVE:
    if (connection->socket) websocket_receive(connection->socket, in, length);
    return true;
  case LWS_CALLBACK_SERVER_WRITEABLE:
    return !connection->socket || websocket_write(connection->socket);
  case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
  case LWS_CALLBACK_WS_SERVER_DROP_PROTOCOL:
  case LWS_CALLBACK_CLOSED_HTTP:
  case LWS_CALLBACK_CLOSED: end_connection(connection); return true;
  default: return true;
  }
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *connection, void *in,
                    size_t length) {
  Site *site = wsi ? lws_context_user(lws_get_context(wsi)) : NULL;
  return handle(site, wsi, reason, connection, in, length) ? 0 : -1;
}

static const struct lws_protocols protocols[] = {
    {.name = "mcp",
     .callback = on_event,
     .per_session_data_size = sizeof(Connection),
     .rx_buffer_size = 16 << 10,
     .tx_packet_size = 1 << 20},
    {0},
};

static void on_beat(uv_timer_t *beat) {
  array_each (exchange, &CONTAINER_OF(beat, Network, beat)->site.exchanges)
    exchange_beat(*exchange);
}

Network *network_create(Workspace *workspace, const Client *client, const char *token) {
  Network *network = memory_zeroed(1, sizeof *network);
  network->site = (Site){.workspace = workspace,
                         .client = client_copy(&network->arena, client),
                         .guard = {.workspace = workspace,
                                   .token = token ? arena_string(&network->arena, token) : NULL}};
  network->loops[0] = workspace->loop;
  uv_timer_init(workspace->loop, &network->beat);
  uv_timer_start(&network->beat, on_beat, BEAT_MILLISECONDS, BEAT_MILLISECONDS);
  return network;
}

static void name_site(Network *network, const Address *address, int port) {
  Arena *arena = &network->arena;
  Site *site = &network->site;
  site->guard.host = arena_string(arena, address->host);
  site->guard.is_loopback = address->is_loopback;
  site->url = site->client.inspector = arena_format(
      arena, strchr(address->host, ':') ? "http://[%s]:%d/" : "http://%s:%d/", address->host, port);
  if (!site->guard.token) return;
  int size = 3 * (int)strlen(site->guard.token) + 4;
  site->client.inspector =
      arena_format(arena, "%s?token=%s", site->url,
                   lws_urlencode(arena_alloc(arena, (size_t)size), site->guard.token, size));
}

bool network_listen(Network *network, const Address *address, Error *error) {
  if (!address_wait_until_free(address, error)) return false;
  lws_set_log_level(0, NULL);
  struct lws_context_creation_info info = {
      /* With the implicit vhost, a port that can't be had crashes the teardown. And while IPv6 is
       * on, an IPv4 `iface` is ignored, and every interface is bound. */
      .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                 LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                 LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND |
                 (address->is_ipv6 ? 0 : LWS_SERVER_OPTION_DISABLE_IPV6),
      .iface = address->is_every_interface ? NULL : arena_string(&network->arena, address->number),
      .port = address->port,
      .protocols = protocols,
      .foreign_loops = network->loops,
      .pcontext = &network->context,
      .user = &network->site,
      .uid = -1,
      .gid = -1,
      .max_http_header_data = MAX_HEADER_BYTES,
      .pt_serv_buf_size = 64 << 10,
      .fd_limit_per_thread = MAX_CONNECTIONS,
      .timeout_secs = STALLED_REQUEST_SECONDS,
      .keepalive_timeout = IDLE_SECONDS,
  };
  network->context = lws_create_context(&info);
  if (!network->context)
    return error_set(error, ERROR_IO,
                     "libwebsockets can't start. It needs its libuv plug-in, which on Debian is "
                     "the package libwebsockets-evlib-uv.");
  struct lws_vhost *vhost = lws_create_vhost(network->context, &info);
  if (!vhost)
    return error_set(error, ERROR_IO, "Can't listen on %s port %d.", address->host, address->port);
  name_site(network, address, lws_get_vhost_listen_port(vhost));
  return true;
}

const char *network_url(const Network *network) { return network->site.url; }
const char *network_inspector(const Network *network) { return network->site.client.inspector; }

void network_close(Network *network) {
  uv_close((uv_handle_t *)&network->beat, NULL);
  if (network->context) lws_context_destroy(network->context);
  Site *site = &network->site;
  while (site->sessions.count) session_release(array_pop(&site->sessions).session);
}

void network_destroy(Network *network) {
  /* On a loop that is not its own, libwebsockets frees itself only when it is told a second time.
   */
  if (network->context) lws_context_destroy(network->context);
  array_free(&network->site.sessions);
  array_free(&network->site.exchanges);
  arena_free(&network->arena);
  free(network);
}
