/* What servers on one project say to each other. The one that owns the project treats each of the
 * others as an MCP client with a few more methods, and both ends of those are here. */
#pragma once

#include "mcp/request.h"

/* The owner's end */

void peer_welcome(Channel *channel);
void peer_serve_call(Request *request);
void peer_send_change(Channel *channel, const char *topic);

/* Promises that no request that is still unanswered was begun. */
void peer_send_goodbye(Channel *channel);

/* The other end. Each writes one line. */

void peer_write_call(Buffer *out, uint32_t id, const Call *call);
void peer_write_cancel(Buffer *out, uint32_t id);

typedef struct {
  enum { PEER_OTHER, PEER_WELCOME, PEER_PROGRESS, PEER_REPLY, PEER_GOODBYE } kind;
  uint32_t id; /* of the call, for progress and a reply */
  const json_t *body;
} PeerMessage;

/* Sorts a message from the owner. News of a change is passed to the workspace here. */
PeerMessage peer_read(Workspace *workspace, const json_t *message);

void peer_read_progress(Call *call, const json_t *body);

/* Fills the call as its handler did, and returns as that did. */
bool peer_read_reply(Call *call, const json_t *body);
