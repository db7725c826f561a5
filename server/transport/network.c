#include "transport/network.h"

#include "transport/connection.h"
#include "transport/url.h"
#include "transport/websocket.h"

struct Network {
  HttpServer server;
  Arena arena;
  uv_tcp_t listener;
  int port;
};

Network *network_create(Workspace *workspace, const Client *client, const char *token) {
  Network *network = memory_zeroed(1, sizeof *network);
  network->server =
      (HttpServer){.workspace = workspace,
                   .client = client_copy(&network->arena, client),
                   .guard = {.workspace = workspace,
                             .token = token ? arena_string(&network->arena, token) : NULL}};
  network->server.websockets = websockets_create(workspace);
  uv_tcp_init(workspace->loop, &network->listener);
  return network;
}

static void set_urls(Network *network, const Address *address, int port) {
  Arena *arena = &network->arena;
  HttpServer *server = &network->server;
  server->guard.host = arena_string(arena, address->host);
  server->guard.is_loopback = address->is_loopback;
  server->url = server->client.inspector = arena_format(
      arena, strchr(address->host, ':') ? "http://[%s]:%d/" : "http://%s:%d/", address->host, port);
  if (!server->guard.token) return;
  server->client.inspector =
      arena_format(arena, "%s?token=%s", server->url, url_encode(arena, server->guard.token));
}

static void on_connection(uv_stream_t *listener, int status) {
  if (status == 0) connection_accept(&CONTAINER_OF(listener, Network, listener)->server, listener);
}

bool network_listen(Network *network, const Address *address, Error *error) {
  int fd, port;
  if (!websockets_start(network->server.websockets, error) ||
      !address_listen(address, &fd, &port, error))
    return false;
  int status = uv_tcp_open(&network->listener, fd);
  if (!status) status = uv_listen((uv_stream_t *)&network->listener, SOMAXCONN, on_connection);
  if (status)
    return error_set(error, ERROR_IO, "Can't listen on %s port %d: %s.", address->host, port,
                     uv_strerror(status));
  network->port = port;
  set_urls(network, address, port);
  return true;
}

int network_port(const Network *network) { return network->port; }
const char *network_url(const Network *network) { return network->server.url; }
const char *network_inspector(const Network *network) { return network->server.client.inspector; }

void network_close(Network *network) {
  HttpServer *server = &network->server;
  uv_close((uv_handle_t *)&network->listener, NULL);
  while (server->connections.count) connection_destroy(array_last(&server->connections));
  websockets_close(server->websockets);
  while (server->sessions.count) session_release(array_pop(&server->sessions).session);
}

void network_destroy(Network *network) {
  websockets_destroy(network->server.websockets);
  array_free(&network->server.connections);
  array_free(&network->server.sessions);
  array_free(&network->server.exchanges);
  arena_free(&network->arena);
  free(network);
}
