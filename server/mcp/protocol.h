/* Which version of the protocol a request speaks, and whether it keeps that version's rules. */
#pragma once

#include "mcp/request.h"

typedef struct {
  const char *name;
  void (*serve)(Request *request);
  enum {
    IN_ALL_VERSIONS,
    IN_HANDSHAKE_VERSIONS,
    IN_STATELESS_VERSIONS,
    IN_PEER_PROTOCOL
  } spoken_in;
  bool before_handshake;
  enum { LIST_NONE, LIST_WHOLE, LIST_PAGED } list; /* only a paged list gives out cursors */
  const char *named_by; /* the parameter that the header Mcp-Name repeats */
} Method;

/* Sets the request's version. Where this returns false, the request has been answered. `method` is
 * NULL where there is none of that name. */
bool protocol_admit(Request *request, const char *name, const Method *method);

void protocol_write_versions(JsonWriter *writer, const char *key);
