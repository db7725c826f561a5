#include "host/run_host.h"

#include <assert.h>

#include "base/number.h"
#include "host/loan.h"
#include "host/playback.h"
#include "host/retry.h"
#include "host/uri.h"
#include "os/memory_limit.h"
#include "run/headroom.h"
#include "run/run_store.h"

enum { SLICE_MILLISECONDS = 5, HISTORY_SHARE = 6 };

static double environment_number(const char *variable, double otherwise) {
  const char *text = getenv(variable);
  double number;
  return text && number_parse(text, strlen(text), &number) && number >= 0 ? MIN(number, 1e9)
                                                                          : otherwise;
}

RunHost *run_host_create(Workspace *workspace) {
  RunHost *host = memory_zeroed(1, sizeof *host);
  host->workspace = workspace;
  size_t wanted = (size_t)(environment_number("DIORAMA_RUN_MEMORY_MIB", 2048) * (1 << 20));
  host->runs.memory = MIN(wanted, memory_limit() / HISTORY_SHARE);
  host->step_budget =
      (uint64_t)(environment_number("DIORAMA_STEP_SECONDS", 30) * 1000 * MILLISECOND);
  host->idle_time = (uint64_t)(environment_number("DIORAMA_IDLE_SECONDS", 600) * 1000);
  uv_timer_init(workspace->loop, &host->clock);
  uv_unref((uv_handle_t *)&host->clock);
  return host;
}

static void free_host(uv_handle_t *clock) { free(CONTAINER_OF(clock, RunHost, clock)); }

void run_host_pause_all(RunHost *host) {
  array_each (entry, &host->runs.all) {
    Run *run = *entry;
    bool may_write = run->playback && run->playback->may_write;
    playback_end(host, run);
    if (may_write) run_host_store(host, run, NULL);
    if (run->head.game) run_store_note_replay(host->workspace->project, run, false);
  }
}

void run_host_destroy(RunHost *host) {
  runs_free(&host->runs);
  array_free(&host->waiting);
  array_free(&host->text_holders);
  array_free(&host->seated);
  uv_close((uv_handle_t *)&host->clock, free_host);
}

typedef struct {
  RunHost *host;
  Run *run;
  const KeyedRequest *request;
} StoreJob;

static bool store(void *context, Error *error) {
  const StoreJob *job = context;
  Project *project = job->host->workspace->project;
  return run_store_write(project, &job->host->runs, job->run, error) &&
         (!job->request || request_key_store(project->journal, job->request, error));
}

static bool write_run(StoreJob job) {
  Journal *journal = job.host->workspace->project->journal;
  journal_allow_writes(journal, true);
  return journal_write_or_defer(journal, store, &job, NULL);
}

/* A game goes on even where the disk takes nothing. It is written once the disk does. */
static void note_stored(RunHost *host, Run *run, bool is_stored) {
  if (is_stored)
    run_store_note_written(run);
  else
    host->is_behind = true;
}

void run_host_store(RunHost *host, Run *run, const KeyedRequest *request) {
  if (!run_store_is_current(run) || request)
    note_stored(host, run, write_run((StoreJob){host, run, request}));
}

/* What may be big is written off the loop: a new run's files, and a long edit. */
static void store_for(Call *call, Run *run) {
  RunHost *host = call->workspace->runs;
  Project *project = call->workspace->project;
  const KeyedRequest *request = call->error.code ? NULL : retry_take(call);
  bool may_borrow = run->lent_to && !call->workspace->borrower, ok = false;
  if (may_borrow && *run->stored.content.hex && call->tool->effect == EFFECT_EDITS) {
    run->use = RUN_BEING_READ;
    run->frame_when_lent = run->frame;
    with_project (call) ok = write_run((StoreJob){host, run, request});
    run->use = RUN_AT_REST;
    note_stored(host, run, ok);
    return;
  }
  if (may_borrow && !*run->stored.content.hex &&
      !content_store_has(project->journal, content_key(project->engine, run->recording.content))) {
    ContentsInUse in_use = run_store_contents_in_use(&host->runs);
    with_project (call)
      if (journal_begin(project->journal, NULL))
        journal_end(project->journal, run_store_write_content(project, run, &in_use, NULL), NULL);
  }
  run_host_store(host, run, request);
}

void run_host_store_all(RunHost *host) {
  if (!host->is_behind) return;
  host->is_behind = false;
  array_each (run, &host->runs.all) {
    if ((*run)->lent_to)
      host->is_behind = true;
    else
      run_host_store(host, *run, NULL);
  }
}

static void on_tick(uv_timer_t *clock) {
  RunHost *host = CONTAINER_OF(clock, RunHost, clock);
  playback_tick(host);
  uint64_t now = uv_now(clock->loop);
  if (runs_unload_idle(&host->runs, now - MIN(now, host->idle_time)))
    run_host_set_alarm(host, host->idle_time / 2 + 1);
}

void run_host_set_alarm(RunHost *host, uint64_t milliseconds) {
  uint64_t alarm = uv_now(host->clock.loop) + milliseconds;
  if (uv_is_active((uv_handle_t *)&host->clock) && host->alarm <= alarm) return;
  host->alarm = alarm;
  uv_timer_start(&host->clock, on_tick, milliseconds, 0);
}

static void touch(RunHost *host, Run *run) {
  run->used_at = uv_now(host->clock.loop);
  run_host_set_alarm(host, host->idle_time + 1);
}

static void wake_seats(RunHost *host) {
  array_each (call, &host->seated) call_wake(*call);
}

static void publish_run(Workspace *workspace, Run *run) {
  uri_publish_run(workspace, run->handle);
  for (size_t i = 0; i < seating_count(run); i++)
    uri_publish_run(workspace, seating_at(run, i).handle);
}

static void admit_seats(Workspace *workspace, Run *run) {
  for (size_t i = 0; i < seating_count(run); i++)
    workspace_admit_seat(workspace, seating_at(run, i).handle);
}

void run_host_stop(RunHost *host, Run *run) {
  assert(!run->is_stopped && !run->lent_to);
  for (size_t i = 0; i < seating_count(run); i++)
    workspace_revoke_seat(host->workspace, seating_at(run, i).handle);
  wake_seats(host);
  playback_end(host, run);
  publish_run(host->workspace, run);
  runs_remove(&host->runs, run);
  run_store_remove(host->workspace->project, run);
  workspace_publish(host->workspace, TOPIC_RESOURCE_LIST);
  run->is_stopped = true;
  if (!run->owner) workspace_discard_run(host->workspace, run);
}

void run_host_announce(RunHost *host, Run *run) {
  touch(host, run);
  wake_seats(host);
  publish_run(host->workspace, run);
  runs_fit(&host->runs, run);
}

TimeSlice slice_begin(void) {
  return (TimeSlice){.end = uv_hrtime() + (uint64_t)SLICE_MILLISECONDS * MILLISECOND};
}

bool run_is_slow(const Run *run) {
  return run->frame_time > (uint64_t)SLICE_MILLISECONDS * MILLISECOND;
}

bool run_is_huge(const Run *run) {
  enum { HUGE_GAME = 16 << 20 }; /* bytes */
  return run->head.game && game_footprint(run->head.game) > HUGE_GAME;
}

bool run_is_heavy(const Run *run) {
  return !run->head.game || run_is_slow(run) || run_is_huge(run);
}

void slice_end(const TimeSlice *slice, Run *run) {
  uint64_t now = uv_hrtime();
  if (now > slice->end) run->frame_time = MAX(run->frame_time, now - slice->end);
}

const Outcome *run_host_step(Run *run) {
  enum { NANOSECONDS_WORTH_A_BYTE = 32 }; /* so that a stand-in adds some percent to the frame */
  if (!run_is_slow(run) || !run->lent_to) return run_step(run);
  if (worker_has_turn() &&
      game_footprint(run->head.game) * NANOSECONDS_WORTH_A_BYTE < run->frame_time)
    run_make_stand_in(run);
  const Outcome *outcomes = NULL;
  changing_run (run) {
    uint64_t began = uv_hrtime();
    outcomes = run_step(run);
    run->frame_time = uv_hrtime() - began;
  }
  return outcomes;
}

static bool make_room(RunHost *host, const Run *run, size_t bytes, Error *error) {
  runs_make_room(&host->runs, run, bytes);
  return headroom_check(bytes, error);
}

static void drop_text_holder(Call *call, void *holder) {
  RunHost *host = call->workspace->runs;
  for (size_t i = host->text_holders.count; i--;)
    if (host->text_holders.items[i] == holder) array_remove(&host->text_holders, i);
}

void call_hold_texts(Call *call, TextHolder holder) {
  TextHolder *kept = arena_new(&call->arena, TextHolder, 1);
  *kept = holder;
  array_push(&call->workspace->runs->text_holders, kept);
  call_at_end(call, drop_text_holder, kept);
}

static void sweep_texts(RunHost *host, Run *run) {
  TextMarks marks = texts_begin_marking(run->head.game->texts);
  array_each (entry, &host->text_holders) {
    const TextHolder *holder = *entry;
    if (holder->run != run) continue;
    if (holder->view) game_mark_texts(holder->view, &marks);
    if (holder->events) events_mark_texts(holder->events, &marks);
    for (size_t i = 0; holder->schedule && i < holder->schedule->acts.count; i++)
      texts_mark(&marks, holder->schedule->acts.items[i].outcome.reason);
  }
  run_sweep_texts(run, &marks);
}

/* Keyframes and events hold texts too, so they are thinned while those are too many. */
static void free_unused_texts(RunHost *host, Run *run) {
  if (!run_has_texts_to_free(run)) return;
  sweep_texts(host, run);
  size_t most = MIN(host->runs.memory / 2, headroom_for_texts() / 2);
  while (texts_size(run->head.game->texts) > most && run_history_size(run)) {
    run_thin(run);
    sweep_texts(host, run);
  }
}

bool run_host_make_room(RunHost *host, Run *run, Error *error) {
  assert(run->head.game);
  free_unused_texts(host, run);
  return headroom_check_texts(run->head.game, error) &&
         make_room(host, run, headroom_to_step(run->head.game), error);
}

bool run_host_catch_up(RunHost *host, Run *run, Error *error) {
  if (!run_is_ready(run) &&
      !make_room(host, run, run->head.game ? headroom_to_step(run->head.game) : 0, error)) {
    run_store_note_replay(host->workspace->project, run, false); /* it was no crash */
    if (!run->borrowers) run_unload(run);
    return false;
  }
  TimeSlice slice = slice_begin();
  bool ok = true, goes_on = !run_is_ready(run);
  changing_run_if (run, goes_on)
    while (goes_on)
      goes_on = (ok = run_catch_up(run, error)) && !run_is_ready(run) &&
                !slice_is_over(&slice, run->head.game);
  if (!ok) return false;
  slice_end(&slice, run);
  free_unused_texts(host, run);
  if (run_is_ready(run)) run_store_note_replay(host->workspace->project, run, false);
  runs_thin(&host->runs);
  return true;
}

/* Calls */

static void release(Call *call, void *state) {
  RunHost *host = call->workspace->runs;
  Run *run = state;
  assert(run->owner == call);
  run->owner = call->owned_run = NULL;
  if (run->is_stopped) {
    call_return_run(call, run);
    workspace_discard_run(call->workspace, run);
  } else {
    /* With its request key, so that after a crash a retry finds both or neither. */
    if (!call->client.read_only) store_for(call, run);
    run_host_announce(host, run);
  }
  array_each (waiting, &host->waiting) call_wake(*waiting);
}

static void own(Call *call, Run *run) {
  assert(!run->owner);
  run->owner = call;
  call->owned_run = run;
  call_borrow_run(call, run);
  call_at_end(call, release, run);
}

void call_add_run(Call *call, Run *run) {
  /* Until a frame has shown otherwise. */
  run->frame_time = MAX(run->frame_time, 2 * (uint64_t)SLICE_MILLISECONDS * MILLISECOND);
  runs_add(workspace_runs(call->workspace), run);
  own(call, run);
  admit_seats(call->workspace, run);
  workspace_publish(call->workspace, TOPIC_RESOURCE_LIST);
}

bool call_take_seat(Call *call, const char *handle) {
  const Runs *runs = workspace_runs(call->workspace);
  if (!call->client.seat) {
    if (handle && seating_find(runs, handle).run)
      call->client.seat = arena_string(&call->arena, handle);
    return true;
  }
  if (!seating_find(runs, call->client.seat).run)
    return call_fail(call, ERROR_NOT_FOUND, "The host has stopped this game.");
  if (call_json(call, "scene") || (handle && strcmp(handle, call->client.seat) != 0))
    return call_fail(call, ERROR_REFUSED,
                     "A seat opens only its own game: give its handle as `run`.");
  return true;
}

static void stop_following(Call *call, void *unused) {
  RunHost *host = call->workspace->runs;
  calls_remove(&host->seated, call);
  Run *run = seating_find(&host->runs, call->client.seat).run;
  if (run) run->borrowers--;
}

void call_follow_seat(Call *call, Run *run) {
  assert(call->client.seat);
  run->borrowers++;
  array_push(&call->workspace->runs->seated, call);
  call_at_end(call, stop_following, NULL);
}

static Run *find_run(Call *call, const char *handle) {
  Runs *runs = workspace_runs(call->workspace);
  return call->client.seat ? seating_find(runs, call->client.seat).run
                           : runs_find(runs, handle, &call->error);
}

static bool is_lent_to_another(const Call *call, const Run *run) {
  return run->lent_to && run->lent_to != call;
}

Run *call_find_run(Call *call, const char *handle) {
  Run *run = find_run(call, handle);
  if (!run || (is_lent_to_another(call, run) && !call_await_run(call, run))) return NULL;
  call_borrow_run(call, run);
  if (run->recording.content) return run;
  Project *project = call->workspace->project;
  if (!call_need_project(call) || !call_take_worker(call)) return NULL;
  with_project (call) project_content(project, NULL); /* which most runs began with */
  call_return_run(call, run);                         /* a damaged one is destroyed */
  if (!run_store_load(project, workspace_runs(call->workspace), run, &call->error)) return NULL;
  call_borrow_run(call, run);
  return run;
}

/* What a read on the loop can look at, of a run that another has borrowed; else NULL. */
static Run *readable_run(Call *call, const char *handle) {
  Run *run = call->tool->effect == EFFECT_READS && !call->is_long ? find_run(call, handle) : NULL;
  if (!run || !run->lent_to) return NULL;
  if (run->stand_in) return call->client.seat ? NULL : run->stand_in;
  return run->use != RUN_BEING_CHANGED && run_is_ready(run) ? run : NULL;
}

static void destroy_view(Call *call, void *view) { game_destroy(view); }

bool call_open_run(Call *call, const char *handle, RunAccess access, OpenRun *open) {
  RunHost *host = call->workspace->runs;
  if (!call_take_seat(call, handle)) return false;
  Run *run = readable_run(call, handle);
  if (!run) run = call_find_run(call, handle);
  if (!run) return false;
  touch(host, run);
  if (!run_is_ready(run) && run_is_heavy(run) && !call_take_worker(call)) return false;
  if (run->stored.is_restored && !call_need_project(call)) return false;
  if (access == RUN_TO_OWN && run->owner != call) {
    if (run->owner) return call_wait_in(call, &host->waiting);
    own(call, run);
  }
  if (!run->head.game && run->stored.is_restored)
    run_store_note_replay(call->workspace->project, run, true);
  if (!run_is_ready(run) && !run_host_catch_up(host, run, &call->error)) return false;
  if (!run_is_ready(run)) {
    call_progress(call, playhead_frame(&run->head), run->frame);
    return !call_continue(call, call_restart, NULL);
  }
  run->head.game->budget.reading_steps = 0;
  *open = (OpenRun){.run = run, .game = run->head.game};
  if (!call->client.seat) return true;
  if (!make_room(host, run, headroom_to_copy(run->head.game), &call->error)) return false;
  open->seat = seating_find(&host->runs, call->client.seat);
  open->game = seat_create_view(open->seat);
  call_at_end(call, destroy_view, open->game);
  call_hold_texts(call, (TextHolder){run, .view = open->game});
  return true;
}

static void destroy_copy(Call *call, void *copy) { workspace_discard_run(call->workspace, copy); }

bool call_make_room_to_copy(Call *call, const Run *run) {
  return (!run_is_big(run) || call_take_worker(call)) &&
         make_room(call->workspace->runs, run, headroom_to_copy(run->head.game), &call->error);
}

Run *call_copy_run(Call *call, Run *run) {
  if (!call_make_room_to_copy(call, run)) return NULL;
  Texts *texts = texts_clone(run->head.game->texts);
  Run *copy = NULL;
  reading_run (run) copy = run_copy(run, texts);
  call_at_end(call, destroy_copy, copy);
  return copy;
}

static void destroy_game(void *game) { game_destroy(game); }

static void discard_game(Call *call, void *game) {
  if (game_is_big(game))
    workspace_discard(call->workspace, destroy_game, game);
  else
    game_destroy(game);
}

Game *call_fork_game(Call *call, OpenRun open) {
  if (!call_make_room_to_copy(call, open.run)) return NULL;
  Texts *texts = texts_clone(open.game->texts);
  Game *fork = NULL;
  reading_run (open.run) fork = game_copy_with(open.game, texts);
  call_at_end(call, discard_game, fork);
  return fork;
}

void call_write_run(Call *call, const Run *run) {
  write_string(&call->reply, "run", call->client.seat ? call->client.seat : run->handle);
  write_number(&call->reply, "frame", run->frame);
}

Runs *workspace_runs(Workspace *workspace) {
  RunHost *host = workspace->runs;
  if (host->is_loaded) return &host->runs;
  host->is_loaded = true;
  run_store_list(workspace->project, &host->runs);
  array_each (run, &host->runs.all) admit_seats(workspace, *run);
  return &host->runs;
}

bool call_read_frame(Call *call, const char *argument, const Run *run, int32_t otherwise,
                     int32_t *frame) {
  int64_t given = call_integer(call, argument, otherwise);
  *frame = (int32_t)MIN(given, MAX_FRAME);
  return given <= run_last_frame(run) ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "`%s` is %lld, but %s has been played only from frame 0 to %d. game_step plays "
                   "further.",
                   argument, (long long)given, run->handle, run_last_frame(run));
}

static bool report_to_call(void *call, double done, double total) {
  call_progress(call, done, total);
  return !call_is_cancelled(call);
}

Progress call_as_progress(Call *call) { return (Progress){report_to_call, call}; }
