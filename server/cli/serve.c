/* diorama serve: MCP for one project, until stdin closes or a signal comes. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/host.h"
#include "host/repairer.h"
#include "project/files/private_folder.h"
#include "tools/catalog.h"
#include "transport/guard.h"
#include "transport/lines.h"
#include "transport/network.h"

typedef struct {
  const char *folder, *listen, *tools;
  bool no_stdio, no_auth, is_brief;
  Client client;
  Address address;

  Host host;
  Network *network;
  Buffer announcement; /* what we wrote to server.json */
} Server;

static bool check_options(Server *server, Error *error) {
  if (server->tools && !tools_parse_families(server->tools, &server->client.unlisted, error))
    return false;
  if (!server->listen)
    return !(server->no_stdio || server->no_auth) ||
           error_set(error, ERROR_INVALID_ARGUMENT, "%s needs --listen.",
                     server->no_stdio ? "--no-stdio" : "--no-auth");
  if (!address_parse(server->listen, &server->address, error)) return false;
  return !server->no_auth || server->address.is_loopback ||
         error_set(error, ERROR_REFUSED,
                   "--no-auth is only for a loopback address. On %s, anyone who can reach this "
                   "machine could change the project.",
                   server->address.host);
}

static bool read_token(const Folder *folder, Buffer *token) {
  if (private_file_read(folder, "token", token))
    token->length = strcspn(buffer_string(token), " \r\n");
  return token->length;
}

static void read_or_make_token(const Folder *folder, Buffer *token) {
  if (read_token(folder, token)) return;
  Error error;
  char secret[SECRET_SIZE];
  secret_make(secret);
  /* Of two servers that start at once, both use the token of the one that wrote first. */
  if (private_file_write(folder, "token", secret, false, &error) && read_token(folder, token))
    return;
  if (!private_file_write(folder, "token", secret, true, &error))
    fprintf(stderr, "diorama: %s The token is only in the inspector's address.\n", error.message);
  buffer_add_string(token, secret);
}

static void find_token(Workspace *workspace, Buffer *token) {
  const char *given = getenv("DIORAMA_TOKEN");
  if (given) buffer_add_string(token, given);
  if (token->length) return;
  read_or_make_token(&workspace->folder, token);
  repairer_add_file(workspace->repairer, "token", buffer_string(token));
}

static void announce(Server *server) {
  Workspace *workspace = server->host.workspace;
  JsonWriter writer = {.out = &server->announcement};
  write_object(&writer, NULL);
  write_number(&writer, "pid", getpid());
  write_string(&writer, "url", network_url(server->network));
  write_object_end(&writer);
  if (!server->client.read_only) {
    private_file_write(&workspace->folder, "server.json", buffer_string(writer.out), true, NULL);
    repairer_add_file(workspace->repairer, "server.json", buffer_string(writer.out));
  }
  fprintf(stderr, "listening on %s\ninspector: %s\n", network_url(server->network),
          network_inspector(server->network));
}

static void withdraw(Server *server) {
  Workspace *workspace = server->host.workspace;
  repairer_restore(workspace->repairer);
  repairer_forget_files(workspace->repairer);
  Buffer text = {0};
  if (private_file_read(&workspace->folder, "server.json", &text) &&
      strcmp(buffer_string(&text), buffer_string(&server->announcement)) == 0)
    private_file_remove(&workspace->folder, "server.json");
  buffer_free(&text);
  buffer_free(&server->announcement);
}

/* Open pages and seats' links outlast a restart only where the port stays the same. */
static int read_last_port(const Folder *folder) {
  Buffer text = {0};
  long port = private_file_read(folder, "port", &text) ? strtol(buffer_string(&text), NULL, 10) : 0;
  buffer_free(&text);
  return port >= 1024 && port <= UINT16_MAX ? (int)port : 0;
}

static void keep_port(const Server *server) {
  int port = network_port(server->network);
  if (server->address.port || server->client.read_only || port == server->address.preferred_port)
    return;
  char text[16];
  snprintf(text, sizeof text, "%d\n", port);
  private_file_write(&server->host.workspace->folder, "port", text, true, NULL);
}

static bool start_listening(Server *server, Error *error) {
  Buffer token = {0};
  if (!server->no_auth) find_token(server->host.workspace, &token);
  server->network = network_create(server->host.workspace, &server->client,
                                   server->no_auth ? NULL : buffer_string(&token));
  buffer_free(&token);
  server->address.preferred_port = read_last_port(&server->host.workspace->folder);
  if (!network_listen(server->network, &server->address, error)) return false;
  keep_port(server);
  server->client.inspector = network_inspector(server->network);
  announce(server);
  return true;
}

static void on_signal(uv_signal_t *handle, int number) { uv_stop(handle->loop); }
static void on_stdio_end(Lines *lines, void *loop) { uv_stop(loop); }

static void serve(Server *server) {
  uv_loop_t *loop = &server->host.loop;
  Lines *stdio = NULL;
  if (!server->no_stdio) {
    Client client = server->client;
    client.is_brief = server->is_brief;
    Session *session = session_create(server->host.workspace, &client);
    stdio = lines_create(session, STDIN_FILENO, STDOUT_FILENO, on_stdio_end, loop);
    session_release(session);
  }
  uv_run(loop, UV_RUN_DEFAULT);
  if (stdio) lines_destroy(stdio);
}

static bool run(Server *server, Error *error) {
  if (!host_open(&server->host, server->folder, error)) return false;
  if (!server->client.read_only) repairer_allow_writes(server->host.workspace->repairer);
  static const int stop_signals[] = {SIGINT, SIGTERM};
  uv_signal_t signals[COUNT_OF(stop_signals)];
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    uv_signal_init(&server->host.loop, &signals[i]);
    uv_signal_start(&signals[i], on_signal, stop_signals[i]);
  }
  bool has_started = !server->listen || start_listening(server, error);
  if (has_started) serve(server);

  /* From here a second signal ends the process at once. */
  for (size_t i = 0; i < COUNT_OF(signals); i++) uv_close((uv_handle_t *)&signals[i], NULL);
  if (server->network) {
    withdraw(server);
    network_close(server->network);
  }
  host_close(&server->host);
  if (server->network) network_destroy(server->network);
  return has_started;
}

int command_serve(char **words) {
  Server server = {.folder = ".", .client.name = "unnamed client"};
  const Option options[] = {{"DIR", .value = &server.folder},
                            {"--listen", .value = &server.listen},
                            {"--no-stdio", .flag = &server.no_stdio},
                            {"--no-auth", .flag = &server.no_auth},
                            {"--read-only", .flag = &server.client.read_only},
                            {"--brief", .flag = &server.is_brief},
                            {"--tools", .value = &server.tools},
                            {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  Error error;
  return check_options(&server, &error) && run(&server, &error) ? EXIT_SUCCESS : cli_fail(&error);
}
