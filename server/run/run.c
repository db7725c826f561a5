#include "run/run.h"

#include <assert.h>

#include "os/clock.h"
#include "os/memory_limit.h"
#include "run/headroom.h"
#include "run/stable_name.h"

enum { WORK_WORTH_TIMING = 32 };

/* What `Game.work` does not count, in its units. */
enum { EFFORT_OF_FRAME = 8, EFFORT_OF_ENTRY = 256, BYTES_SAVED_PER_EFFORT = 16 };

enum { NO_HISTORY = INT32_MAX }; /* as `events_from` */

Run *run_create(const Engine *engine, Content *content, json_t *start) {
  Run *run = memory_zeroed(1, sizeof *run);
  run->recording =
      (Recording){engine, content ? content_retain(content) : NULL, .start = json_incref(start)};
  run->latest = recorder_make();
  return run;
}

void run_destroy(Run *run) {
  run_unload(run);
  log_free(&run->recording.log);
  log_free(&run->replay.log);
  json_decref(run->recording.start);
  if (run->recording.content) content_release(run->recording.content);
  free(run->test);
  free(run->save);
  json_decref(run->seating);
  free(run);
}

/* Keyframes */

static void forget_effort(Run *run) {
  run->effort = 0;
  run->seconds = 0;
  run->work_counted = run->head.game->work;
}

static void take_keyframe(Run *run, bool is_nearby) {
  Game *game = run->head.game;
  if (memory_has_room(game_footprint(game) + headroom_to_step(game)))
    keyframes_add(&run->recording.keyframes, game, run->head.entry, is_nearby);
  run->seconds = 0;
  if (!is_nearby) forget_effort(run);
}

/* 0 where a look at the clock would cost a good part of the frame. */
static double begin_timing(const Run *run) { return run->is_heavy ? clock_seconds() : 0; }

static void count_effort(Run *run, size_t entries, double began) {
  const Keyframes *keyframes = &run->recording.keyframes;
  uint64_t work = run->head.game->work - run->work_counted;
  run->effort += work + EFFORT_OF_FRAME + entries * EFFORT_OF_ENTRY;
  run->work_counted += work;
  if (began) run->seconds += clock_seconds() - began;
  run->is_heavy = work >= WORK_WORTH_TIMING;
  if (run->events_from == NO_HISTORY) return;
  if (run->effort >= keyframes_spacing(keyframes))
    take_keyframe(run, false);
  else if (began && run->seconds >= keyframes_nearby_spacing(keyframes))
    take_keyframe(run, true);
}

/* Recording */

/* Whether a cut after this frame would fall between warnings that were counted together. */
static bool splits_repeats(const Run *run, int32_t frame_before) {
  return run->repeats.first <= frame_before && frame_before < run->repeats.last;
}

bool run_has_events(const Run *run, int32_t from, int32_t to) {
  return from >= run->events_from && !splits_repeats(run, from - 1) && !splits_repeats(run, to);
}

static void drop_future(Run *run) {
  Recording *recording = &run->recording;
  int32_t frame = playhead_frame(&run->head);
  if (frame >= recording->last_frame) return;
  recording->last_frame = frame;
  log_truncate(&recording->log, run->head.entry);
  keyframes_drop_after(&recording->keyframes, frame);
  run->stored.entries_unchanged = MIN(run->stored.entries_unchanged, run->head.entry);
  run->events.count = events_find(&run->events, frame + 1);
  run->events_from = MIN(run->events_from, frame + 1);
  if (splits_repeats(run, frame)) {
    run->events.count = 0;
    run->events_from = frame + 1;
  }
  if (frame < run->repeats.last) run->repeats.first = run->repeats.last = 0;
}

static void start_watching(Run *run) {
  recorder_clear(&run->latest);
  run->head.game->observer = &run->latest.observer;
}

static void keep_events(Run *run) {
  run->head.game->observer = NULL;
  if (playhead_frame(&run->head) < run->events_from) return;
  array_each (event, &run->latest.events) {
    const RecordedEvent *first = events_add(&run->events, &run->warnings, event);
    if (!first || first->frame == event->frame) continue;
    run->repeats.first = run->repeats.last ? MIN(run->repeats.first, first->frame) : first->frame;
    run->repeats.last = event->frame;
  }
}

static void copy_from_replay(Run *run, int32_t frame, LogKind kind) {
  const Log *replay = &run->replay.log;
  if (!replay->entries.count) return;
  size_t first = log_find(replay, frame, kind);
  log_add_range(&run->recording.log, replay, first, log_skip(replay, first, frame, kind));
}

static void make_replayed_edits(Run *run) {
  copy_from_replay(run, playhead_frame(&run->head), LOG_EDIT);
  while (playhead_edit(&run->head, &run->recording)) continue;
}

static bool make_game(Run *run, Observer *observer, Error *error) {
  Recording *recording = &run->recording;
  run->head.game = game_create(recording->engine, recording->content);
  run->head.game->observer = observer;
  if (!playhead_begin(&run->head, recording, error) ||
      !bots_create(&run->bots, run->head.game, recording->start,
                   recording_options(recording->start).seed, error)) {
    game_destroy(run->head.game);
    run->head.game = NULL;
    return false;
  }
  const Asset *scene = content_find(recording->content, ASSET_SCENE, run_scene(run), NULL);
  recording->keyframes.snapshot_size = scene->bytes.length;
  forget_effort(run);
  return true;
}

bool run_begin(Run *run, Error *error) {
  assert(!run->head.game);
  if (!make_game(run, &run->latest.observer, error)) return false;
  make_replayed_edits(run);
  keep_events(run);
  return true;
}

/* Adds the part of a run's replay that it has not come to yet. */
static void add_rest_of_replay(Log *log, const Run *run) {
  const Log *replay = &run->replay.log;
  log_add_range(log, replay, log_find(replay, run->recording.last_frame + 1, LOG_ACT),
                replay->entries.count);
}

void run_set_replay(Run *run, const Run *played) {
  log_add_range(&run->replay.log, &played->recording.log, 0, played->recording.log.entries.count);
  add_rest_of_replay(&run->replay.log, played);
  run->replay.last_frame = run_last_frame(played);
}

/* The copy's playhead may be past `last_frame`, and must then be moved back. */
static Run *copy_up_to(Run *run, Texts *texts, int32_t last_frame) {
  assert(run->head.game);
  const Recording *from = &run->recording;
  json_t *start = json_deep_copy(from->start); /* so that threads share no count of references */
  Run *copy = run_create(from->engine, from->content, start);
  json_decref(start);
  Recording *recording = &copy->recording;
  recording->last_frame = MIN(last_frame, from->last_frame);
  log_add_range(&recording->log, &from->log, 0, log_find(&from->log, last_frame + 1, LOG_ACT));
  keyframes_share(&recording->keyframes, &from->keyframes, last_frame);
  log_add_range(&copy->replay.log, &run->replay.log, 0, run->replay.log.entries.count);
  copy->replay.last_frame = run->replay.last_frame;
  copy->events_from = recording->last_frame + 1;
  copy->head = (Playhead){game_copy_with(run->head.game, texts), run->head.entry};
  copy->frame = run->frame;
  copy->bots = bots_copy(run->bots);
  forget_effort(copy);
  copy->effort = run->effort;
  return copy;
}

Run *run_twin(Run *run, Texts *texts) {
  Run *twin = copy_up_to(run, texts, MAX_FRAME);
  memcpy(twin->handle, run->handle, sizeof twin->handle);
  array_assign(&twin->events, &run->events);
  twin->events_from = run->events_from;
  twin->repeats = run->repeats;
  return twin;
}

Run *run_copy(Run *run, Texts *texts) {
  Run *copy = copy_up_to(run, texts, MAX_FRAME);
  add_rest_of_replay(&copy->recording.log, run);
  copy->recording.last_frame = run_last_frame(run);
  return copy;
}

void run_replay_frame(Run *copy, int32_t frame) {
  if (frame) playhead_seek(&copy->head, &copy->recording, frame - 1);
  start_watching(copy);
  if (frame)
    playhead_advance(&copy->head, &copy->recording);
  else
    playhead_restart(&copy->head, &copy->recording);
  copy->head.game->observer = NULL;
}

Run *run_fork(Run *run, Texts *texts, int32_t frame) {
  Run *fork = copy_up_to(run, texts, frame);
  run_seek(fork, frame);
  return fork;
}

Run *run_branch(Run *run, Texts *texts) {
  Run *branch = run_fork(run, texts, run->frame);
  log_truncate(&branch->replay.log, 0);
  branch->replay.last_frame = 0;
  bots_destroy(branch->bots);
  branch->bots = NULL;
  bots_retire(branch->recording.start);
  return branch;
}

/* Seeking */

void run_seek(Run *run, int32_t frame) {
  assert(frame >= 0);
  run->frame = frame;
  bots_revive(run->bots);
  if (run->head.game && playhead_approach(&run->head, &run->recording, frame)) forget_effort(run);
}

bool run_catch_up(Run *run, Error *error) {
  if (!run->head.game) {
    if (!make_game(run, NULL, error)) return false;
    while (playhead_edit(&run->head, &run->recording)) continue;
    run->events_from = run->recording.last_frame + 1;
  } else if (playhead_frame(&run->head) < run->recording.last_frame) {
    size_t entry = run->head.entry;
    double began = begin_timing(run);
    playhead_advance(&run->head, &run->recording);
    count_effort(run, run->head.entry - entry, began);
  } else {
    int32_t sought = run->frame;
    run_step(run);
    run->frame = sought;
  }
  return true;
}

/* Stepping */

size_t run_add_act(Run *run, const json_t *act) {
  assert(run->head.game);
  drop_future(run);
  Log *log = &run->recording.log;
  json_t *logged = json_deep_copy(act);
  json_object_del(logged, "at");
  json_object_del(logged, "after");
  stable_names_make(run->head.game->world, logged);
  log_add(log, playhead_frame(&run->head) + 1, LOG_ACT, logged);
  json_decref(logged);
  return log->entries.count - 1 - run->head.entry;
}

static bool is_up_to_bots(const Run *run) {
  return run->bots && playhead_frame(&run->head) >= run->replay.last_frame;
}

bool run_think(Run *run) { return !is_up_to_bots(run) || bots_think(run->bots, run->head.game); }

static void add_bot_act(Run *run, const Act *act) {
  Buffer text = {0};
  JsonWriter writer = {.out = &text};
  write_object(&writer, NULL);
  act_write_keys(&writer, run->head.game, act);
  write_object_end(&writer);
  json_t *json = json_loadb(text.bytes, text.length, 0, NULL);
  run_add_act(run, json);
  json_decref(json);
  buffer_free(&text);
}

static void add_bot_acts(Run *run) {
  size_t count;
  const Act *acts = bots_acts(run->bots, run->head.game, &count);
  for (size_t i = 0; i < count; i++) add_bot_act(run, &acts[i]);
}

/* The frame is played from the log, so that it is the very frame that a replay gives. */
const Outcome *run_step(Run *run) {
  assert(run->head.game);
  drop_future(run);
  const Log *log = &run->recording.log;
  size_t entry = run->head.entry;
  run->frame = playhead_frame(&run->head) + 1;
  copy_from_replay(run, run->frame, LOG_ACT);
  if (is_up_to_bots(run) && (log->entries.count == entry || bots_play_teams(run->bots)))
    add_bot_acts(run);
  run->recording.last_frame = run->frame; /* only now, since adding an act drops the future */

  double began = begin_timing(run);
  start_watching(run);
  playhead_step(&run->head, &run->recording,
                array_reserve(&run->outcomes, log->entries.count - entry));
  if (run->bots) bots_warn(run->bots, run->head.game);
  bots_forget(run->bots);
  make_replayed_edits(run);
  keep_events(run);
  count_effort(run, run->head.entry - entry, began);
  return run->outcomes.items;
}

/* Editing. An edit is rolled back by seeking, so one that succeeds costs no snapshot of its own. */

Game *run_edit_begin(Run *run) {
  assert(run_is_ready(run));
  bots_forget(run->bots);
  if (run->effort * BYTES_SAVED_PER_EFFORT > run->recording.keyframes.snapshot_size)
    take_keyframe(run, false);
  start_watching(run);
  return run->head.game;
}

void run_edit_commit(Run *run, const json_t *operations) {
  assert(run_is_ready(run));
  assert(run->head.game->observer == &run->latest.observer);
  game_flush(run->head.game);
  world_validate(run->head.game->world);
  drop_future(run);
  log_add(&run->recording.log, run->frame, LOG_EDIT, operations);
  run->head.entry++;
  keep_events(run);
  count_effort(run, 1, 0);
}

void run_edit_abort(Run *run) {
  run->head.game->observer = NULL;
  recorder_clear(&run->latest);
  playhead_restore(&run->head, &run->recording, run->frame);
  forget_effort(run);
  while (!run_is_ready(run)) run_catch_up(run, NULL);
}

/* Memory */

static size_t events_size(const Run *run) { return run->events.count * sizeof(RecordedEvent); }

void run_keep_history(Run *run, bool keeps) {
  run->events_from = keeps ? run->recording.last_frame + 1 : NO_HISTORY;
}

size_t run_history_size(const Run *run) {
  return run->recording.keyframes.bytes + events_size(run);
}

size_t run_game_size(const Run *run) {
  const Game *game = run->head.game;
  return game ? game_footprint(game) + texts_size(game->texts) : 0;
}

bool run_has_texts_to_free(const Run *run) {
  enum { LEAST_WORTH_SWEEPING = 2 << 20 };
  const Game *game = run->head.game;
  size_t to_scan = run_history_size(run) + run->recording.keyframes.snapshot_size;
  return texts_size(game->texts) > run->texts_kept * 3 / 2 + to_scan / 8 + LEAST_WORTH_SWEEPING;
}

void run_sweep_texts(Run *run, TextMarks *marks) {
  bots_forget(run->bots);
  game_mark_texts(run->head.game, marks);
  array_each (keyframe, &run->recording.keyframes.kept)
    texts_mark_bytes(marks, (*keyframe)->snapshot.bytes, (*keyframe)->snapshot.length);
  events_mark_texts(&run->events, marks);
  events_mark_texts(&run->latest.events, marks);
  texts_sweep(marks);
  run->texts_kept = texts_size(run->head.game->texts);
}

void run_thin(Run *run) {
  assert(run_history_size(run) > 0);
  Events *events = &run->events;
  if (run->recording.keyframes.bytes >= events_size(run)) {
    keyframes_thin(&run->recording.keyframes);
    return;
  }
  run->events_from = events->items[(events->count - 1) / 2].frame + 1;
  size_t dropped = events_find(events, run->events_from);
  events->count -= dropped;
  memmove(events->items, events->items + dropped, events_size(run));
  events->capacity = events->count + 1;
  events->items = memory_resize(events->items, events->capacity, sizeof(RecordedEvent));
}

void run_unload(Run *run) {
  keyframes_free(&run->recording.keyframes);
  array_free(&run->events);
  map_free(&run->warnings);
  run->repeats.first = run->repeats.last = 0;
  recorder_free(&run->latest);
  bots_destroy(run->bots);
  run->bots = NULL;
  array_free(&run->outcomes);
  if (run->head.game) game_destroy(run->head.game);
  run->head = (Playhead){0};
  run->texts_kept = 0;
}
