#include "host/retry.h"

#include <xxhash.h>

#include "host/worker.h"
#include "project/project.h"

enum { LONGEST_KEY = 1000 };

struct Retry {
  KeyedRequest request;
  Buffer reply; /* borrows the call's text */
  bool is_taken;
};

static uint64_t fingerprint_of(const Call *call) {
  char *text = json_dumps(call->arguments, JSON_COMPACT | JSON_SORT_KEYS);
  const char *tool = call->tool->name;
  uint64_t hash =
      XXH3_64bits_withSeed(text, text ? strlen(text) : 0, XXH3_64bits(tool, strlen(tool)));
  free(text);
  return hash;
}

const KeyedRequest *retry_take(Call *call) {
  Retry *retry = call->retry;
  if (!retry || retry->is_taken) return NULL;
  retry->is_taken = true;
  /* A reply is kept open, without its last brace, as a handler leaves it. */
  retry->reply =
      (Buffer){.bytes = call->text.bytes, .length = call->text.length - !call->reply.depth};
  retry->request.reply = &retry->reply;
  return &retry->request;
}

/* An announcement is kept under a key of its own, as the file's path, its state and the reply, with
 * a NUL between them. */
static KeyedRequest announcement_of(Call *call, const Retry *retry) {
  return (KeyedRequest){arena_format(&call->arena, "announced %s", retry->request.key),
                        retry->request.fingerprint};
}

static const char *state_of(Call *call, const Buffer *bytes) {
  return bytes ? call_hash_bytes(call, bytes) : "deleted";
}

bool retry_announce(Call *call, const char *path, const Buffer *after) {
  if (!call->retry) return true;
  KeyedRequest announcement = announcement_of(call, call->retry);
  Buffer *text = call_buffer(call);
  const char *state = state_of(call, after);
  buffer_add(text, path, strlen(path) + 1);
  buffer_add(text, state, strlen(state) + 1);
  buffer_add(text, call->text.bytes, call->text.length);
  announcement.reply = text;
  return request_key_store(call->workspace->project->journal, &announcement, &call->error);
}

/* Fills `reply` if this call was announced before, and its file is as it meant to leave it. */
static void recall_announced(Call *call, const Retry *retry, Buffer *reply) {
  const Project *project = call->workspace->project;
  KeyedRequest announcement = announcement_of(call, retry);
  Buffer *text = call_buffer(call), *file = call_buffer(call);
  if (!request_key_find(project->journal, &announcement, text, NULL) || !text->length) return;
  const char *path = buffer_string(text), *end = path + text->length;
  const char *state = MIN(path + strlen(path) + 1, end),
             *rest = MIN(state + strlen(state) + 1, end);
  bool exists = folder_read(&project->folder, path, file, NULL, NULL);
  if (strcmp(state, state_of(call, exists ? file : NULL)) == 0)
    buffer_add(reply, rest, (size_t)(end - rest));
}

static bool keep(void *context, Error *error) {
  const Call *call = context;
  return request_key_store(call->workspace->project->journal, &call->retry->request, error);
}

static void at_end(Call *call, void *unused) {
  Workspace *workspace = call->workspace;
  if (!call->error.code && retry_take(call))
    journal_write_or_defer(workspace->project->journal, keep, call, NULL);
  calls_remove(&workspace->keyed_calls, call);
}

static bool run_unless_repeated(Call *call, void *state) {
  Workspace *workspace = call->workspace;
  Retry *retry = state;
  if (call_is_cancelled(call)) return false;
  array_each (other, &workspace->keyed_calls)
    if (strcmp((*other)->retry->request.key, retry->request.key) == 0)
      return call_wait(call, 1, run_unless_repeated, retry);
  Buffer *first = call_buffer(call);
  bool ok = request_key_find(workspace->project->journal, &retry->request, first, &call->error);
  bool is_kept = first->length;
  if (ok && !is_kept) recall_announced(call, retry, first);
  bool is_repeat = first->length;
  if (is_repeat) {
    call->text.length = 0;
    buffer_add(&call->text, first->bytes, first->length);
  }
  if (!ok || is_kept) return ok;
  call->retry = retry;
  array_push(&workspace->keyed_calls, call);
  call_at_end(call, at_end, NULL);
  return is_repeat || call->tool->handler(call);
}

bool retry_dispatch(Call *call) {
  const char *key = call_string(call, "requestKey");
  if (!key || !*key || call_flag(call, "dryRun")) return call->tool->handler(call);
  if (strlen(key) > LONGEST_KEY)
    return call_fail(call, ERROR_LIMIT, "A requestKey may have %d bytes.", LONGEST_KEY);
  json_object_del(call->arguments, "dryRun");
  Retry *retry = arena_new(&call->arena, Retry, 1);
  /* A seat's keys are its own, so that no player can learn another's reply. */
  const char *seat = call->client.seat ? call->client.seat : "";
  retry->request = (KeyedRequest){arena_format(&call->arena, "%s/%s", seat, key)};
  off_loop_if (call->is_large) retry->request.fingerprint = fingerprint_of(call);
  return run_unless_repeated(call, retry);
}
