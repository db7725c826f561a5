/* playtest */
#include "host/run_host.h"
#include "host/target.h"
#include "project/project.h"
#include "run/content_store.h"
#include "run/playtest/playtest_report.h"
#include "run/playtest/playtest_shard.h"
#include "tools/bot_arguments.h"
#include "tools/handlers.h"

enum { DEFAULT_SECONDS = 600 };

typedef struct {
  Playtest playtest;
  PlaytestSetup setup;
} PlaytestJob;

static void free_playtest(Call *call, void *playtest) { playtest_free(playtest); }

static bool play(Call *call, void *state) {
  PlaytestJob *job = state;
  if (!playtest_play(&job->playtest, &job->setup, &call->error) || call_is_cancelled(call))
    return false;
  if (call_json(call, "shards")) {
    Buffer *lines = call_buffer(call);
    playtest_write_shard(lines, &job->playtest);
    write_chars(&call->reply, "lines", lines->bytes, lines->length);
  } else {
    playtest_write_report(&call->reply, &job->playtest);
  }
  return true;
}

static json_t *make_plan(Call *call, const Content *content, const char *scene) {
  json_t *plan = json_pack(
      "{ss sI sI sf si s[] ss}", "scene", scene, "games",
      (json_int_t)call_integer(call, "games", 0), "seed", (json_int_t)call_integer(call, "seed", 1),
      "maxSeconds", call_number(call, "maxSeconds", DEFAULT_SECONDS), "fps",
      (int)call_integer(call, "fps", content->fps), "measure", "content",
      arena_format(&call->arena, "%s %s", DIORAMA_VERSION,
                   content_key(call->workspace->project->engine, content).hex));
  if (!json_object_size(call_json(call, "bots")))
    json_object_set_new(plan, "bot", json_string("random"));
  call_read_bots(call, plan);
  static const char *const keys[] = {"measure", "flags", "variables", "vary"};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (call_json(call, keys[i]))
      json_object_set_new(plan, keys[i], json_deep_copy(call_json(call, keys[i])));
  if (call_flag(call, "coverage")) json_object_set_new(plan, "coverage", json_true());
  return plan;
}

static bool check_variants(Call *call) {
  const json_t *vary = call_json(call, "vary");
  return variants_check(vary, &call->error) &&
         (call_integer(call, "games", 0) * (int64_t)variants_count(vary) <= MAX_PLAYTEST_GAMES ||
          call_fail(call, ERROR_LIMIT,
                    "With %zu variants that is more than %d games in all. Ask for fewer `games`.",
                    variants_count(vary), MAX_PLAYTEST_GAMES));
}

static void check_given(NameWarnings *warnings, NameKind kind, const char *place,
                        const char *name) {
  Checker *project = call_project_checker(warnings->call, warnings->content);
  Error error;
  if (name && !checker_is_known(project, kind, text_of(project->world->texts, name), &error))
    name_warnings_add(warnings, place, error.message);
}

/* Of the flags and variables that games start with, and that nothing asks for. */
static void warn_of_unused(NameWarnings *warnings) {
  json_t *flags = call_json(warnings->call, "flags"), *value;
  const char *name;
  for (size_t i = 0; i < json_array_size(flags); i++)
    check_given(warnings, NAMES_FLAG, "flags", json_string_value(json_array_get(flags, i)));
  json_object_foreach (flags, name, value) check_given(warnings, NAMES_FLAG, "flags", name);
  json_object_foreach (call_json(warnings->call, "variables"), name, value)
    check_given(warnings, NAMES_VARIABLE, "variables", name);
}

bool tool_playtest(Call *call) {
  Project *project = call->workspace->project;
  int shards = (int)call_integer(call, "shards", 1), shard = (int)call_integer(call, "shard", 1);
  if (shard > shards)
    return call_fail(call, ERROR_INVALID_ARGUMENT, "`shard` counts from 1 to `shards`, %d.",
                     shards);
  if (!json_array_size(call_json(call, "until")))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "`until` needs a condition that ends a game, as {\"message\": \"Victory\"}.");
  Content *content = check_variants(call) ? call_open_content(call) : NULL;
  const Asset *scene =
      content ? content_find(content, ASSET_SCENE, call_string(call, "scene"), &call->error) : NULL;
  if (!scene) return false;
  int cores = (int)MIN(uv_available_parallelism(), MAX_PLAYTEST_THREADS);
  PlaytestJob *job = arena_new(&call->arena, PlaytestJob, 1);
  *job = (PlaytestJob){
      .playtest.plan = make_plan(call, content, scene->name),
      .setup = {project->engine, call_hold_content(call, content),
                (int)call_integer(call, "threads", cores), shard - 1, shards,
                call_as_progress(call), call_number(call, "budgetSeconds", 0)},
  };
  call_at_end(call, free_playtest, &job->playtest);
  Buffer *given = call_buffer(call);
  write_json(&(JsonWriter){.out = given}, NULL, call_json(call, "flags"));
  write_json(&(JsonWriter){.out = given}, NULL, call_json(call, "variables"));
  NameWarnings warnings = {call, .content = content, .given = buffer_string(given)};
  call_check_bot_names(&warnings);
  warn_of_unused(&warnings);
  name_warnings_check_all(&warnings, "measure", call_json(call, "measure"));
  if (warnings.sentences) json_object_set(job->playtest.plan, "warnings", warnings.sentences);
  runs_make_room(&call->workspace->runs->runs, NULL, PLAYTEST_THREAD_BYTES);
  return call_finish_in_background(call, play, job);
}
