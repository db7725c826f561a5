#include "transport/owner.h"

#include <unistd.h>

#include "mcp/peer.h"
#include "os/project_lock.h"
#include "transport/lines.h"

enum { DRAIN_MILLISECONDS = 1000 };

struct Owner {
  Workspace *workspace;
  int listener;
  uv_poll_t poll;
  Array(Lines *) peers;
};

static void on_peer_end(Lines *peer, void *context) {
  Owner *owner = context;
  array_remove_item(&owner->peers, peer);
  lines_destroy(peer);
}

static void on_connection(uv_poll_t *poll, int status, int events) {
  Owner *owner = CONTAINER_OF(poll, Owner, poll);
  int fd = project_lock_accept(owner->listener);
  if (fd < 0) return;
  Session *session = session_create(owner->workspace, &(Client){.name = "another server"});
  Lines *peer = lines_create(session, fd, fd, on_peer_end, owner);
  session_release(session);
  peer_welcome(lines_channel(peer));
  array_push(&owner->peers, peer);
}

Owner *owner_create(Workspace *workspace, int listener) {
  Owner *owner = memory_zeroed(1, sizeof *owner);
  owner->workspace = workspace;
  owner->listener = listener;
  uv_poll_init(workspace->loop, &owner->poll, listener);
  uv_poll_start(&owner->poll, UV_READABLE, on_connection);
  return owner;
}

static void free_owner(uv_handle_t *poll) { free(CONTAINER_OF(poll, Owner, poll)); }

void owner_destroy(Owner *owner) {
  uv_loop_t *loop = owner->workspace->loop;
  uv_poll_stop(&owner->poll);
  close(owner->listener);
  array_each (peer, &owner->peers) lines_drain(*peer);
  uv_update_time(loop);
  for (uint64_t end = uv_now(loop) + DRAIN_MILLISECONDS; owner->peers.count && uv_now(loop) < end;)
    workspace_run_briefly(owner->workspace);
  while (owner->peers.count) lines_destroy(array_pop(&owner->peers));
  array_free(&owner->peers);
  uv_close((uv_handle_t *)&owner->poll, free_owner);
}
