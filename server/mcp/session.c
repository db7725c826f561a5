#include "mcp/session.h"

#include "mcp/subscription.h"

static const char *const version_names[] = {
    [VERSION_NONE] = "",
    [VERSION_2024_11_05] = "2024-11-05",
    [VERSION_2025_03_26] = "2025-03-26",
    [VERSION_2025_06_18] = "2025-06-18",
    [VERSION_2025_11_25] = "2025-11-25",
    [VERSION_2026_07_28] = "2026-07-28",
};

const char *version_name(Version version) { return version_names[version]; }

Version version_named(const char *name) {
  Version version = name ? VERSION_LATEST : VERSION_NONE;
  while (version && strcmp(version_names[version], name) != 0) version--;
  return version;
}

Session *session_create(Workspace *workspace, const Client *client) {
  Session *session = memory_zeroed(1, sizeof *session);
  session->workspace = workspace;
  session->client = client_copy(&session->arena, client);
  session->client.id = workspace_new_client(workspace);
  session->subscription = subscription_create(session, NULL);
  return session_retain(session);
}

Session *session_retain(Session *session) {
  session->references++;
  return session;
}

void session_release(Session *session) {
  assert(session->references);
  if (--session->references) return;
  assert(!session->requests.count);
  subscription_destroy(session->subscription);
  array_free(&session->requests);
  arena_free(&session->arena);
  free(session);
}
