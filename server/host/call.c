#include "host/call.h"

#include <assert.h>
#include <inttypes.h>
#include <xxhash.h>

#include "host/brief.h"
#include "host/line.h"
#include "host/loan.h"
#include "host/repairer.h"
#include "host/retry.h"
#include "host/run_access.h"

typedef struct CallCleanup {
  struct CallCleanup *earlier;
  CallWork *run;
  void *state;
} CallCleanup;

static const char *copy_or_null(Arena *arena, const char *string) {
  return string ? arena_string(arena, string) : NULL;
}

Client client_copy(Arena *arena, const Client *client) {
  Client copy = *client;
  copy.name = arena_string(arena, client->name);
  copy.seat = copy_or_null(arena, client->seat);
  copy.inspector = copy_or_null(arena, client->inspector);
  return copy;
}

Call *call_create(Workspace *workspace, const Tool *tool, const Client *client, json_t *arguments) {
  Call *call = memory_resize(NULL, 1, sizeof *call);
  *call = (Call){.workspace = workspace, .tool = tool, .error.op = -1};
  /* Most calls end before the next begins, so one spare arena and buffer serve nearly all. */
  call->arena = workspace->spare_arena;
  call->text = workspace->spare_text;
  workspace->spare_arena = (Arena){0};
  workspace->spare_text = (Buffer){0};
  call->client = client_copy(&call->arena, client);
  call->arguments =
      arguments && !json_is_null(arguments) ? arguments_unquote(arguments) : json_object();
  call->reply.out = &call->text;
  write_object(&call->reply, NULL);
  call->reply_start = write_mark(&call->reply);
  call->number = ++workspace->last_call;
  call->needs_project = tool->effect == EFFECT_WRITES;
  return call;
}

static void release_arguments(void *json) { json_decref(json); }

static void destroy(Call *call) {
  Workspace *workspace = call->workspace;
  arena_free(&workspace->spare_arena);
  buffer_free(&workspace->spare_text);
  arena_reset(&call->arena);
  if (call->text.capacity > (size_t)REPLY_LIMIT * 4) buffer_free(&call->text);
  call->text.length = 0;
  workspace->spare_arena = call->arena;
  workspace->spare_text = call->text;
  buffer_free(&call->media);
  if (call->is_large)
    workspace_discard(workspace, release_arguments, call->arguments);
  else
    json_decref(call->arguments);
  free(call);
}

static void conclude(Call *call, bool succeeded) {
  assert(call->state == CALL_RUNNING);
  if (succeeded) {
    call->error.code = ERROR_NONE;
    write_object_end(&call->reply);
    if (call->is_brief) brief_shorten(call);
  } else if (call->error.code == ERROR_NONE) {
    error_fill(&call->error, ERROR_REFUSED, "%s %s.", call->tool->name,
               call_is_cancelled(call) ? "was cancelled" : "failed, and gave no reason");
  }
  for (const CallCleanup *cleanup = call->cleanups; cleanup; cleanup = cleanup->earlier)
    cleanup->run(call, cleanup->state);
  call->state = CALL_DONE;
}

static void do_work(uv_work_t *job) {
  Call *call = CONTAINER_OF(job, Call, job);
  call->work(call, call->next_state);
}

static void after_work(uv_work_t *job, int status) {
  Call *call = CONTAINER_OF(job, Call, job);
  assert(call->state == CALL_WORKING);
  call->state = CALL_READY;
  workspace_wake(call->workspace);
}

/* On the loop, or on a worker. */
static void take_step(void *state) {
  Call *call = state;
  call->state = CALL_RUNNING;
  call->awaited_run = NULL;
  if (call->owned_run) call_borrow_run(call, call->owned_run);
  bool succeeded = call->next(call, call->next_state);
  if (call->state == CALL_RUNNING) conclude(call, succeeded);
  loans_end(call);
}

/* Returns whether the step has ended. */
static bool work_on_step(Call *call) {
  Workspace *workspace = call->workspace;
  bool has_ended = true;
  if (call->worker) {
    repairer_resume(workspace->repairer, call);
    has_ended = worker_resume(call->worker);
  } else {
    repairer_prepare(workspace->repairer, call);
    if (call->is_long && line_hire_worker(call))
      has_ended = worker_start(call->worker, take_step, call);
    else
      take_step(call);
  }
  if (has_ended && call->worker) line_dismiss_worker(call);
  return has_ended;
}

static void keep_listed(Call *call) {
  if (!call->is_listed) array_push(&call->workspace->calls, call);
  call->is_listed = true;
  workspace_wake(call->workspace);
}

static void take_turn_or_line_up(Call *call) {
  if (line_admits(call)) {
    call_take_turn(call);
    return;
  }
  line_join(call);
  keep_listed(call);
}

void call_take_turn(Call *call) {
  if (!work_on_step(call)) {
    line_join(call);
    keep_listed(call);
    return;
  }
  line_leave(call);
  if (call->state == CALL_STARTING_OVER) {
    write_undo(&call->reply, call->reply_start);
    call->error.code = ERROR_NONE;
    call->state = CALL_READY;
    take_turn_or_line_up(call);
  } else if (call->state == CALL_DONE) {
    if (call->is_listed) calls_remove(&call->workspace->calls, call);
    call->on_done(call);
    destroy(call);
  } else {
    /* The work starts only now, so that it never overlaps the step that asked for it. */
    if (call->state == CALL_WORKING)
      uv_queue_work(call->workspace->loop, &call->job, do_work, after_work);
    call->has_paused = call->is_dispatched;
    keep_listed(call);
  }
}

static bool check_access(Call *call) {
  const Tool *tool = call->tool;
  const char *run = call_string(call, "run");
  if ((run || call->client.seat) && !call_take_seat(call, run)) return false;
  if (call->client.seat && !tool->seat)
    return call_fail(call, ERROR_REFUSED, "A seat can't use %s.", tool->name);
  bool writes =
      tool->effect == EFFECT_WRITES || (tool->effect == EFFECT_EDITS && !call_json(call, "run"));
  if (call->client.read_only && writes && !call_flag(call, "dryRun"))
    return call_fail(call, ERROR_REFUSED,
                     "This server was started with --read-only, so %s can't change the project. "
                     "Runs can still be played and edited.",
                     tool->name);
  return true;
}

bool call_dispatch(Call *call, void *unused) {
  const Tool *tool = call->tool;
  call->is_dispatched = true;
  bool ok = brief_take_argument(call);
  off_loop_if (call->is_large)
    ok = ok && arguments_check(call->arguments, tool->parameters, tool->name, &call->error);
  return ok && check_access(call) && retry_dispatch(call);
}

void call_start(Call *call) {
  assert(call->on_done && call->state == CALL_RUNNING);
  const Workspace *workspace = call->workspace;
  call->is_long = call->is_large && !workspace->relay;
  call_continue(call, workspace->relay ? workspace->relay : call_dispatch, workspace->relay_state);
  take_turn_or_line_up(call);
}

void call_start_own(Workspace *workspace, const Tool *tool, json_t *arguments, bool is_read_only,
                    void (*on_done)(Call *call)) {
  Client client = {"diorama", .read_only = is_read_only, .id = workspace_new_client(workspace)};
  Call *call = call_create(workspace, tool, &client, arguments);
  json_decref(arguments);
  call->on_done = on_done;
  call_continue(call, call_restart, NULL);
  keep_listed(call);
}

static void report_progress(Call *call) {
  double done = call->done;
  if (!call->on_progress || done <= call->reported) return;
  call->reported = done;
  call->on_progress(call, done, call->total);
}

bool calls_advance(Workspace *workspace) {
  uint64_t now = uv_now(workspace->loop);
  bool reports = now >= workspace->next_report;
  if (reports) workspace->next_report = now + WORKSPACE_TICK;
  line_advance(workspace);
  /* Calls that a step starts or wakes join the emptied list, and wait for the next turn. */
  Calls calls = workspace->calls;
  workspace->calls = (Calls){0};
  array_each (entry, &calls) {
    Call *call = *entry;
    if (reports) report_progress(call);
    if (call->deadline && now >= call->deadline) call_wake(call);
    call->is_listed = call->is_in_line || call->state != CALL_READY;
    if (call->is_listed)
      array_push(&workspace->calls, call);
    else
      take_turn_or_line_up(call);
  }
  array_free(&calls);
  line_advance(workspace);
  array_each (entry, &workspace->calls)
    if (!(*entry)->is_in_line && (*entry)->state == CALL_READY) return true;
  return false;
}

bool call_continue(Call *call, CallStep *next, void *state) {
  assert(call->state == CALL_RUNNING && next);
  call->state = CALL_READY;
  call->next = next;
  call->next_state = state;
  call->deadline = 0;
  return true;
}

bool call_in_background(Call *call, CallWork *work, CallStep *next, void *state) {
  call_continue(call, next, state);
  call->state = CALL_WORKING;
  call->work = work;
  return true;
}

bool call_wait(Call *call, uint64_t milliseconds, CallStep *next, void *state) {
  call_continue(call, next, state);
  call->state = CALL_WAITING;
  call->deadline = milliseconds ? uv_now(call->workspace->loop) + milliseconds : 0;
  return true;
}

typedef struct {
  CallStep *work;
  void *state;
  bool succeeded;
} FinalJob;

static void do_final_job(Call *call, void *state) {
  FinalJob *job = state;
  job->succeeded = job->work(call, job->state);
}

static bool end_final_job(Call *call, void *job) {
  return ((FinalJob *)job)->succeeded && !call_is_cancelled(call);
}

bool call_finish_in_background(Call *call, CallStep *work, void *state) {
  FinalJob *job = arena_new(&call->arena, FinalJob, 1);
  *job = (FinalJob){work, state};
  return call_in_background(call, do_final_job, end_final_job, job);
}

void calls_remove(Calls *calls, const Call *call) {
  for (size_t i = calls->count; i--;)
    if (calls->items[i] == call) array_remove(calls, i);
}

bool call_restart(Call *call, void *queue) {
  if (queue) calls_remove(queue, call);
  return !call_is_cancelled(call) && call->tool->handler(call);
}

bool call_start_over(Call *call) {
  call_continue(call, call_restart, NULL);
  call->state = CALL_STARTING_OVER;
  return false;
}

bool call_take_worker(Call *call) {
  if (call->is_long) return true;
  call->is_long = true;
  return call_start_over(call);
}

bool call_wait_in(Call *call, Calls *queue) {
  array_push(queue, call);
  return !call_wait(call, 0, call_restart, queue);
}

void call_wake(Call *call) {
  if (call->state != CALL_WAITING) return;
  call->state = CALL_READY;
  if (call->next == call_restart) line_join(call); /* ahead of its client's later calls */
  workspace_wake(call->workspace);
}

void call_cancel(Call *call) {
  atomic_store(&call->cancelled, true);
  call_wake(call);
}

void call_progress(Call *call, double done, double total) {
  call->total = total;
  call->done = done;
}

void call_attach(Call *call, const char *media_type, const void *bytes, size_t length) {
  call->media_type = arena_string(&call->arena, media_type);
  call->media.length = 0;
  buffer_add(&call->media, bytes, length);
}

void call_at_end(Call *call, CallWork *cleanup, void *state) {
  CallCleanup *entry = arena_new(&call->arena, CallCleanup, 1);
  *entry = (CallCleanup){call->cleanups, cleanup, state};
  call->cleanups = entry;
}

static void release_json(Call *call, void *json) { json_decref(json); }

json_t *call_keep(Call *call, json_t *json) {
  call_at_end(call, release_json, json);
  return json;
}

static void free_buffer(Call *call, void *buffer) { buffer_free(buffer); }

Buffer *call_buffer(Call *call) {
  Buffer *buffer = arena_new(&call->arena, Buffer, 1);
  call_at_end(call, free_buffer, buffer);
  return buffer;
}

const char *call_hash_bytes(Call *call, const Buffer *bytes) {
  return arena_format(&call->arena, "%016" PRIx64,
                      (uint64_t)XXH3_64bits(bytes->bytes, bytes->length));
}

void call_write_error(JsonWriter *writer, const Error *error) {
  write_string(writer, "code", error_code_name(error->code));
  write_string(writer, "message", error->message);
  if (error->choice_count) {
    write_array(writer, "choices");
    for (size_t i = 0; i < error->choice_count; i++) write_string(writer, NULL, error->choices[i]);
    write_array_end(writer);
  }
  if (error->op >= 0) write_number(writer, "op", error->op);
}

void call_format_error(Buffer *out, const Error *error) {
  JsonWriter writer = {.out = out};
  write_object(&writer, NULL);
  write_object(&writer, "error");
  call_write_error(&writer, error);
  write_object_end(&writer);
  write_object_end(&writer);
}
