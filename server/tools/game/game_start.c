/* game_start, game_rewind and game_stop */
#include "engine/game/component_api.h"
#include "host/loan.h"
#include "host/playback.h"
#include "host/target.h"
#include "os/secret.h"
#include "project/project.h"
#include "run/headroom.h"
#include "run/save_slot.h"
#include "tools/bot_arguments.h"
#include "tools/game/replaying.h"
#include "tools/game/test_tools.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"
#include "tools/report.h"

static const char *const start_keys[] = {"scene",     "seed",      "fps",  "flags",
                                         "variables", "warpState", "seats"};

/* "Blue, Red" is two seats, as it is two teams. */
static void split_seats(json_t *start) {
  const json_t *given = argument_json(start, "seats");
  if (json_array_size(given) != 1) return;
  json_t *seats = json_array();
  for (const char *at = json_string_value(json_array_get(given, 0)); at && *at;) {
    at += strspn(at, ", ");
    size_t span = strcspn(at, ","), length = span;
    while (length && at[length - 1] == ' ') length--;
    if (length) json_array_append_new(seats, json_stringn(at, length));
    at += span;
  }
  if (json_array_size(seats)) json_object_set(start, "seats", seats);
  json_decref(seats);
}

/* The arguments, over those of the run that is replayed. Its bots' acts are in its log. */
static json_t *make_start(Call *call, const Run *replayed) {
  json_t *start = replayed ? json_deep_copy(replayed->recording.start) : json_object();
  bots_retire(start);
  call_read_bots(call, start);
  for (size_t i = 0; i < COUNT_OF(start_keys); i++) {
    json_t *value = call_json(call, start_keys[i]);
    if (value) json_object_set_new(start, start_keys[i], json_deep_copy(value));
  }
  split_seats(start);
  return call_keep(call, start);
}

/* The run's start holds the scene's exact name and its rate, so that it means the same later. */
static Run *create_run(Call *call, json_t *start) {
  Project *project = call->workspace->project;
  Content *content = call_open_content(call);
  const char *name = argument_string(start, "scene");
  if (!content) return NULL;
  if (!name) {
    error_fill(&call->error, ERROR_INVALID_ARGUMENT,
               "game_start needs a `scene`, a run to `replay`, or a `test`.");
    array_each (asset, &content->assets)
      if ((*asset)->kind == ASSET_SCENE) error_add_choice(&call->error, (*asset)->name);
    return NULL;
  }
  const Asset *scene = content_find(content, ASSET_SCENE, name, &call->error);
  if (!scene) return NULL;
  json_object_set_new(start, "scene", json_string(scene->name));
  /* Whoever knows the seed knows every shuffle. */
  bool has_seats = json_array_size(argument_json(start, "seats"));
  if (!argument_json(start, "seed"))
    json_object_set_new(start, "seed", json_integer(has_seats ? (json_int_t)secret_number() : 1));
  if (!argument_json(start, "fps")) json_object_set_new(start, "fps", json_integer(content->fps));
  return run_create(project->engine, content, start);
}

static void write_seats(Call *call, Run *run) {
  if (!run->seating) return;
  write_object(&call->reply, "seats");
  for (size_t i = 0; i < seating_count(run); i++)
    write_string(&call->reply, seat_team_name(seating_at(run, i)), seating_at(run, i).handle);
  write_object_end(&call->reply);
  const char *inspector = call->client.inspector;
  if (!inspector) return;
  write_object(&call->reply, "links");
  for (size_t i = 0; i < seating_count(run); i++)
    write_string(&call->reply, seat_team_name(seating_at(run, i)),
                 arena_format(&call->arena, "%.*s?token=%s", (int)strcspn(inspector, "?"),
                              inspector, seating_at(run, i).handle));
  write_object_end(&call->reply);
}

typedef struct {
  ProblemSink sink;
  Warnings warnings;
  const Game *game;
} StartCheck;

static bool has_room(ProblemSink *sink) {
  return !CONTAINER_OF(sink, StartCheck, sink)->warnings.is_full;
}

/* A flag or a variable that the game starts with needs nothing to set it. */
static bool is_given(const Game *game, const Problem *problem) {
  const Store *store = strcmp(problem->code, "flag_never_set") == 0       ? &game->flags
                       : strcmp(problem->code, "variable_never_set") == 0 ? &game->variables
                                                                          : NULL;
  return store &&
         store_get(store, game->texts, text_of(game->texts, problem->name)).kind != VALUE_NONE;
}

static void warn_of_problem(ProblemSink *sink, const Problem *problem, const char *sentence) {
  StartCheck *check = CONTAINER_OF(sink, StartCheck, sink);
  if (!has_room(sink) || is_given(check->game, problem)) return;
  Buffer message = {0};
  problem_print(&message, problem, sentence);
  warnings_add(&check->warnings, "%s (%s)", buffer_string(&message), problem->code);
  buffer_free(&message);
}

/* `given` is an array of names, or an object with them as its keys. */
static void warn_of_unused(Warnings *warnings, Content *content, NameKind kind, json_t *given) {
  void *member = json_object_iter(given);
  for (size_t i = 0; !warnings->is_full && (member || i < json_array_size(given)); i++) {
    const char *name =
        member ? json_object_iter_key(member) : json_string_value(json_array_get(given, i));
    member = json_object_iter_next(given, member);
    Checker *project = call_project_checker(warnings->call, content);
    Error error;
    if (!checker_is_known(project, kind, text_of(project->world->texts, name), &error))
      warnings_add(warnings, "%ss: %s", name_kind_name(kind), error.message);
  }
}

/* What scene_check would say, since most mistakes show only later in a game, or never. */
static void write_warnings(Call *call, Run *run) {
  Content *content = run->recording.content;
  StartCheck check = {
      {has_room, warn_of_problem, .skips_decoding = true}, {.call = call}, run->head.game};
  warn_of_unused(&check.warnings, content, NAMES_FLAG, call_json(call, "flags"));
  warn_of_unused(&check.warnings, content, NAMES_VARIABLE, call_json(call, "variables"));
  NameWarnings names = {call, content, .run = run};
  call_check_bot_names(&names);
  for (size_t i = 0; i < json_array_size(names.sentences); i++)
    warnings_add(&check.warnings, "%s", json_string_value(json_array_get(names.sentences, i)));
  call_check_scene(
      call, content,
      content_find(content, ASSET_SCENE, argument_string(run->recording.start, "scene"), NULL),
      &check.sink, run);
  warnings_end(&check.warnings, false);
}

static void write_start(Call *call, Run *run) {
  call_write_run(call, run);
  write_string(&call->reply, "scene", run_scene(run));
  write_number(&call->reply, "seed", (double)(int64_t)recording_options(run->recording.start).seed);
  if (call_json(call, "replay") || call_json(call, "test"))
    write_number(&call->reply, "lastFrame", run_last_frame(run));
  if (bots_have_peeked(run->bots)) write_boolean(&call->reply, "peeks", true);
  write_seats(call, run);
  write_warnings(call, run);
}

/* `state` is the run to replay, or NULL. */
static bool start_run(Call *call, void *state) {
  Run *replayed = state;
  if (!call_need_project(call) || !call_take_worker(call) || call->error.code ||
      !replaying_check(call, replayed) ||
      !runs_have_room(workspace_runs(call->workspace), &call->error))
    return false;
  json_t *start = make_start(call, replayed);
  const char *slot = call_string(call, "save");
  if (slot && !save_slot_read(call->workspace->project->journal, slot, start, &call->error))
    return false;
  runs_make_room(workspace_runs(call->workspace), replayed, 0);
  Run *run = headroom_check(0, &call->error) ? create_run(call, start) : NULL;
  if (!run) return false;
  run->save = slot ? memory_copy_string(slot) : NULL;
  seating_make(run);
  if (replayed) run_set_replay(run, replayed);
  bool has_begun = false;
  off_loop_if (true) has_begun = run_begin(run, &call->error);
  if (!has_begun || !runs_have_room(workspace_runs(call->workspace), &call->error)) {
    workspace_discard_run(call->workspace, run);
    return false;
  }
  call_add_run(call, run);
  EventDigest *events = digest_create(call, run);
  digest_add(events, run->head.game->texts, &run->latest.events);
  return replaying_finish(call, run, call_json(call, "replay") ? replayed : NULL, events,
                          write_start);
}

bool tool_game_start(Call *call) {
  const char *handle = call_string(call, "replay"), *test = call_string(call, "test");
  if (handle && test)
    return call_fail(call, ERROR_INVALID_ARGUMENT, "Give `replay` or `test`, not both.");
  if (test) return call_perform_test(call, test, start_run);
  Run *replayed = handle ? call_find_run(call, handle) : NULL;
  if (handle && !replayed) return false;
  /* To be compared it has to be loaded, which only a start that plays frames waits for. */
  bool loads = replayed && call_json(call, "toFrame");
  return (!loads || call_open_run(call, replayed->handle, RUN_TO_READ, &(OpenRun){0})) &&
         start_run(call, replayed);
}

/* Even a cancelled seek has taken effect: whoever uses the run next finishes it. */
static bool finish_seek(Call *call, void *state) {
  Run *run = state;
  if (!run_host_catch_up(call->workspace->runs, run, &call->error)) return false;
  if (!run_is_ready(run) && !call_is_cancelled(call) && !run->is_stopped) {
    call->is_long |= run_is_heavy(run);
    return call_continue(call, finish_seek, run);
  }
  call_write_run(call, run);
  write_number(&call->reply, "lastFrame", run_last_frame(run));
  return true;
}

bool tool_game_rewind(Call *call) {
  RunHost *host = call->workspace->runs;
  bool forks = call_flag(call, "fork");
  OpenRun open;
  int32_t frame;
  if (!call_open_run(call, call_string(call, "run"), forks ? RUN_TO_READ : RUN_TO_OWN, &open) ||
      !call_read_frame(call, "frame", open.run, 0, &frame))
    return false;
  Run *run = open.run;
  if (forks) {
    if (!runs_have_room(workspace_runs(call->workspace), &call->error) ||
        !call_make_room_to_copy(call, run))
      return false;
    Texts *texts = texts_clone(open.game->texts);
    reading_run (open.run) run = run_fork(open.run, texts, frame);
    run->frame_time = open.run->frame_time;
    call_return_run(call, open.run);
    if (!runs_have_room(workspace_runs(call->workspace), &call->error)) {
      workspace_discard_run(call->workspace, run);
      return false;
    }
    call_add_run(call, run);
  } else {
    if ((run_is_big(run) || run_is_slow(run)) && !call_take_worker(call)) return false;
    playback_end(host, run);
    if (run_is_big(run)) run_make_stand_in(run);
    /* Texts outlast a seek, but not a replay from the start. */
    if (!run->borrowers && !headroom_check_texts(run->head.game, NULL)) run_unload(run);
    changing_run (run) run_seek(run, frame);
  }
  return finish_seek(call, run);
}

bool tool_game_stop(Call *call) {
  Run *run = runs_find(workspace_runs(call->workspace), call_string(call, "run"), &call->error);
  if (!run) return false;
  if (run->lent_to) return call_await_run(call, run);
  call_write_run(call, run);
  run_host_stop(call->workspace->runs, run);
  return true;
}
