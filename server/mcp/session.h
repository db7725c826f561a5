/* What is remembered of one MCP client between its requests. The 2026 protocol needs almost none of
 * it; the older ones begin with `initialize`. */
#pragma once

#include "host/call.h"

typedef enum {
  VERSION_NONE,
  VERSION_2024_11_05,
  VERSION_2025_03_26,
  VERSION_2025_06_18,
  VERSION_2025_11_25,
  VERSION_2026_07_28,
} Version;

#define VERSION_LAST_WITH_HANDSHAKE VERSION_2025_11_25
#define VERSION_LATEST VERSION_2026_07_28

const char *version_name(Version version);
Version version_named(const char *name); /* VERSION_NONE for NULL or an unknown name */

typedef struct Request Request;
typedef struct Subscription Subscription;

typedef struct {
  Workspace *workspace;
  Client client;
  Version version; /* as agreed by `initialize` */
  bool is_peer;    /* another server, which passes on its clients' calls */

  /* Private. */
  size_t references;
  Arena arena;
  Array(Request *) requests;  /* those not answered yet */
  Subscription *subscription; /* what resources/subscribe asked for */
} Session;

/* Copies the client. Its name holds until the client gives its own. */
Session *session_create(Workspace *workspace, const Client *client);

/* A session lasts while its creator, a channel or a request holds it. */
Session *session_retain(Session *session);
void session_release(Session *session);
