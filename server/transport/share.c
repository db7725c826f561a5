#include "transport/share.h"

#include <unistd.h>

#include "mcp/peer.h"
#include "os/project_lock.h"
#include "transport/owner.h"
#include "transport/stream.h"

enum { RETRY_MILLISECONDS = 5, TIMEOUT_MILLISECONDS = 5000 };

/* A call that is not for this process to run, or not yet. It lives in the call's arena. */
typedef struct {
  Share *share;
  Call *call;
  uint32_t id;
  bool is_sent;
  bool has_failed; /* with the call's error filled */
  json_t *reply;
} Relayed;

struct Share {
  Workspace *workspace;
  ProjectLock lock;
  Owner *owner; /* once the project is open here */

  Stream *link; /* to the owner */
  Buffer in, out;
  bool is_welcome, heard_goodbye;
  Array(Relayed *) calls; /* oldest first */
  uint32_t last_id;

  uv_timer_t retry;
  uint64_t give_up_at;
};

static void seek_owner(Share *share);

/* Calls */

static bool is_settled(const Relayed *relayed) { return relayed->reply || relayed->has_failed; }

static void fail_call(Relayed *relayed, const Error *error) {
  relayed->call->error = *error;
  relayed->has_failed = true;
  call_wake(relayed->call);
}

static void send_call(Relayed *relayed) {
  Share *share = relayed->share;
  if (!share->is_welcome || relayed->is_sent || is_settled(relayed)) return;
  peer_write_call(&share->out, relayed->id, relayed->call);
  relayed->is_sent = true;
  stream_wake(share->link);
}

static void forget_call(Relayed *relayed) {
  Share *share = relayed->share;
  size_t index = 0;
  while (share->calls.items[index] != relayed) index++;
  array_remove(&share->calls, index);
  /* Only now may new calls run at once, or they would overtake those that were waiting. */
  if (share->owner && !share->calls.count) share->workspace->relay = NULL;
}

static bool resume(Call *call, void *state) {
  Relayed *relayed = state;
  Share *share = relayed->share;
  forget_call(relayed);
  if (relayed->reply) return peer_read_reply(call, relayed->reply);
  if (relayed->has_failed) return false;
  if (!call_is_cancelled(call)) return call_dispatch(call, NULL);
  if (relayed->is_sent) {
    peer_write_cancel(&share->out, relayed->id);
    stream_wake(share->link);
  }
  return call_fail(call, ERROR_REFUSED, "%s was cancelled.", call->tool->name);
}

static bool relay(Call *call, void *state) {
  Share *share = state;
  Relayed *relayed = arena_new(&call->arena, Relayed, 1);
  *relayed = (Relayed){.share = share, .call = call, .id = ++share->last_id};
  array_push(&share->calls, relayed);
  if (share->owner) return call_continue(call, resume, relayed);
  send_call(relayed);
  if (!share->link && !uv_is_active((uv_handle_t *)&share->retry)) seek_owner(share);
  return call_wait(call, 0, resume, relayed);
}

/* The link to the owner */

static void receive(Share *share, json_t *json) {
  PeerMessage message = peer_read(share->workspace, json);
  share->is_welcome |= message.kind == PEER_WELCOME;
  share->heard_goodbye |= message.kind == PEER_GOODBYE;
  array_each (entry, &share->calls) {
    Relayed *relayed = *entry;
    if (message.kind == PEER_WELCOME) send_call(relayed);
    if (relayed->id != message.id) continue;
    if (message.kind == PEER_PROGRESS) {
      peer_read_progress(relayed->call, message.body);
    } else {
      relayed->reply = call_keep(relayed->call, json_incref(json));
      call_wake(relayed->call);
    }
    break;
  }
}

static bool is_safe_to_repeat(const Call *call) {
  return call->tool->effect == EFFECT_READS || call_json(call, "requestKey");
}

static void drop_link(Share *share) {
  Error lost;
  error_fill(&lost, ERROR_IO,
             "The server that owned this project ended during the call, and another takes over. "
             "The call may have been done: look before you repeat it. With a requestKey, a call "
             "is repeated for you.");
  array_each (entry, &share->calls) {
    Relayed *relayed = *entry;
    if (relayed->is_sent && !is_settled(relayed) && !share->heard_goodbye &&
        !is_safe_to_repeat(relayed->call))
      fail_call(relayed, &lost);
    relayed->is_sent = false;
  }
  stream_destroy(share->link);
  share->link = NULL;
  share->is_welcome = share->heard_goodbye = false;
  buffer_free(&share->in);
  buffer_free(&share->out);
}

static void pump(void *context) {
  Share *share = context;
  Stream *link = share->link;
  for (bool is_whole; link->input_length;) {
    size_t length;
    const char *part = stream_take_line(link, &length, &is_whole);
    buffer_add(&share->in, part, length);
    if (!is_whole) break;
    json_t *json = json_loadb(share->in.bytes, share->in.length, JSON_ALLOW_NUL, NULL);
    buffer_free(&share->in);
    receive(share, json);
    json_decref(json);
  }
  stream_write(link, &share->out);
  /* Even after a write has failed, there may be replies to read. */
  if (!link->has_ended) return;
  drop_link(share);
  seek_owner(share);
}

/* Finding an owner */

/* Returns false only where the project is ours to open, and that fails. */
static bool try_to_join(Share *share, Error *error) {
  assert(!share->owner && !share->link);
  Workspace *workspace = share->workspace;
  int listener = project_lock_acquire(&share->lock) ? project_lock_listen(&share->lock) : -1;
  if (listener >= 0) {
    workspace_revoke_seats(workspace);
    if (workspace_open(workspace, error)) {
      share->owner = owner_create(workspace, listener);
      array_each (relayed, &share->calls) call_wake((*relayed)->call);
      if (!share->calls.count) workspace->relay = NULL;
      return true;
    }
    close(listener);
  }
  project_lock_release(&share->lock);
  if (listener >= 0) return false;
  int fd = project_lock_connect(&share->lock);
  if (fd >= 0) share->link = stream_create(workspace->loop, fd, fd, pump, share);
  return true;
}

static void on_retry(uv_timer_t *retry) {
  Share *share = CONTAINER_OF(retry, Share, retry);
  Error error;
  if (try_to_join(share, &error)) {
    if (share->owner || share->link) uv_timer_stop(retry);
    if (share->owner || share->link || uv_now(retry->loop) < share->give_up_at) return;
    error_fill(&error, ERROR_CONFLICT,
               "Another process holds the lock on %s and can't be reached. It may be a server run "
               "by another user or in another container: connect to that one, or end it.",
               folder_path(&share->workspace->folder).chars);
  }
  uv_timer_stop(retry); /* until the next call */
  array_each (relayed, &share->calls)
    if (!is_settled(*relayed)) fail_call(*relayed, &error);
}

static void seek_owner(Share *share) {
  share->give_up_at = uv_now(share->workspace->loop) + TIMEOUT_MILLISECONDS;
  uv_timer_start(&share->retry, on_retry, 1, RETRY_MILLISECONDS);
}

Share *share_join(Workspace *workspace, Error *error) {
  Share *share = memory_zeroed(1, sizeof *share);
  share->workspace = workspace;
  uv_timer_init(workspace->loop, &share->retry);
  workspace->relay = relay;
  workspace->relay_state = share;
  if (!project_lock_open(&share->lock, workspace->folder.path, error) ||
      !try_to_join(share, error)) {
    share_leave(share);
    return NULL;
  }
  if (!share->owner && !share->link) seek_owner(share);
  return share;
}

static void free_share(uv_handle_t *retry) { free(CONTAINER_OF(retry, Share, retry)); }

void share_leave(Share *share) {
  if (!share->owner) workspace_end_calls(share->workspace);
  uv_timer_stop(&share->retry);
  if (share->link) drop_link(share);
  if (share->owner) owner_destroy(share->owner);
  share->owner = NULL;
  workspace_close(share->workspace);
  share->workspace->relay = NULL;
  project_lock_close(&share->lock);
  array_free(&share->calls);
  uv_close((uv_handle_t *)&share->retry, free_share);
}
