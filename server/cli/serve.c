/* diorama serve: MCP for one project, until stdin closes or a signal comes. */
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/host.h"
#include "transport/lines.h"

static void on_signal(uv_signal_t *handle, int number) { uv_stop(handle->loop); }
static void on_stdio_end(Lines *lines, void *loop) { uv_stop(loop); }

static void serve(Host *host, const Client *client, bool uses_stdio) {
  Session *session = session_create(host->workspace, client);
  Lines *stdio = uses_stdio
                     ? lines_create(session, STDIN_FILENO, STDOUT_FILENO, on_stdio_end, &host->loop)
                     : NULL;
  session_release(session);
  uv_run(&host->loop, UV_RUN_DEFAULT);
  if (stdio) lines_destroy(stdio);
}

int command_serve(char **words) {
  const char *folder = ".";
  Client client = {.name = "unnamed client"};
  const Option options[] = {
      {"DIR", .value = &folder}, {"--read-only", .flag = &client.read_only}, {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  Host host;
  Error error;
  if (!host_open(&host, folder, &error)) return cli_fail(&error);

  static const int stop_signals[] = {SIGINT, SIGTERM};
  uv_signal_t signals[COUNT_OF(stop_signals)];
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    uv_signal_init(&host.loop, &signals[i]);
    uv_signal_start(&signals[i], on_signal, stop_signals[i]);
  }
  serve(&host, &client, true);
  for (size_t i = 0; i < COUNT_OF(signals); i++) uv_close((uv_handle_t *)&signals[i], NULL);
  host_close(&host);
  return EXIT_SUCCESS;
}
