#include "host/uri.h"

#include <ctype.h>

void uri_escape(Buffer *out, const char *name) {
  for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
    if (isalnum(*at) || strchr("-._~/:", *at))
      buffer_add_char(out, (char)*at);
    else
      buffer_format(out, "%%%02X", *at);
  }
}

void uri_unescape(Buffer *out, const char *escaped) {
  for (const char *at = escaped; *at;) {
    long byte = 0;
    if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]))
      byte = strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    buffer_add_char(out, (char)(byte ? byte : *at));
    at += byte ? 3 : 1;
  }
}

static void publish(Workspace *workspace, const char *prefix, const char *name,
                    const char *suffix) {
  if (!workspace_may_be_watched(workspace)) return;
  Buffer uri = {0};
  buffer_add_string(&uri, prefix);
  uri_escape(&uri, name);
  buffer_add_string(&uri, suffix);
  workspace_publish(workspace, buffer_string(&uri));
  buffer_free(&uri);
}

void uri_publish_scene(Workspace *workspace, const char *scene) {
  publish(workspace, URI_SCENES, scene, "");
  publish(workspace, URI_DRAW "scene/", scene, "");
}

void uri_publish_run(Workspace *workspace, const char *handle) {
  publish(workspace, URI_RUNS, handle, "/state");
  publish(workspace, URI_RUNS, handle, "/status");
  publish(workspace, URI_RUNS, handle, "/controls");
  publish(workspace, URI_DRAW "run/", handle, "");
}
