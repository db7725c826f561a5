#include "transport/pages.h"

#include <stdio.h>

#include "base/embedded.h"
#include "engine/format/path.h"

extern const EmbeddedFiles embedded_web;

/* No script or style but our own files, and no way for the page to tell anyone else the token. */
static const char policy[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self' data: blob:; media-src data: blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'\r\n"
    "Referrer-Policy: no-referrer\r\n";

static const char *media_type_of(const char *path) {
  static const char *const types[][2] = {
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".json", "application/json"},
  };
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (path_ends_with(path, types[i][0])) return types[i][1];
  return "application/octet-stream";
}

/* A file is served at its path below server/web, and at its name alone. */
static const EmbeddedFile *find_file(const char *path) {
  static const char *const folders[] = {"", "inspector/", "common/"};
  const EmbeddedFile *file = NULL;
  for (size_t i = 0; !file && i < COUNT_OF(folders); i++) {
    char full[128];
    if (snprintf(full, sizeof full, "%s%s", folders[i], path) < (int)sizeof full)
      file = embedded_find(&embedded_web, full);
  }
  return file;
}

/* A browser shows the response as it is, so it gets words where a program gets JSON. */
static Refusal refuse(const HttpHead *head, Refusal refusal, Buffer *out) {
  static const char dead_link[] =
      "This link does not open anything.\n\n"
      "If it was for a seat in a game, that game is over: ask its host for a new link.\n"
      "For the inspector, use the whole address that the server printed, with its ?token=.\n";
  if (!head->accept || !strstr(head->accept, "text/html")) return refusal;
  const char *words = refusal.status == 401 ? dead_link : refusal.message;
  http_server_begin_response(out, refusal.status);
  buffer_add_string(out, policy);
  http_server_end_response(out, "text/plain; charset=utf-8", words, strlen(words));
  return (Refusal){0};
}

Refusal pages_serve(const HttpServer *server, const HttpHead *head, Buffer *out) {
  const char *path = strcmp(head->path, "/") == 0 ? "index.html" : head->path + 1;
  const EmbeddedFile *file = find_file(path);
  /* A page can't put the token on its requests for modules and styles. They are the same in every
   * copy of the program and tell nothing of a project, so they need none. */
  Client client = {0};
  Refusal refusal = file && !path_ends_with(path, ".html")
                        ? http_server_check_origin(server, head)
                        : http_server_admit(server, head, true, &client);
  if (refusal.status) return refuse(head, refusal, out);
  if (client.seat && file && strcmp(file->path, "inspector/index.html") == 0)
    file = find_file("player/seat.html");
  if (!file)
    return refuse(head,
                  (Refusal){404, "There is nothing here. MCP is at /mcp, and the inspector at /."},
                  out);
  http_server_begin_response(out, 200);
  buffer_add_string(out, policy);
  http_server_end_response(out, media_type_of(path), file->bytes, file->length);
  return refusal;
}
