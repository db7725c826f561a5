/* playtest */
#include "host/run_host.h"
#include "host/target.h"
#include "project/project.h"
#include "run/content_store.h"
#include "run/playtest/playtest_report.h"
#include "run/playtest/playtest_shard.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"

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
  const char *bot = call_string(call, "bot");
  const json_t *measure = call_json(call, "measure");
  return json_pack("{ss sI sI ss sf si so so ss}", "scene", scene, "games",
                   (json_int_t)call_integer(call, "games", 0), "seed",
                   (json_int_t)call_integer(call, "seed", 1), "bot", bot ? bot : "random",
                   "maxSeconds", call_number(call, "maxSeconds", DEFAULT_SECONDS), "fps",
                   (int)call_integer(call, "fps", content->fps), "until",
                   json_deep_copy(call_json(call, "until")), "measure",
                   measure ? json_deep_copy(measure) : json_array(), "content",
                   arena_format(&call->arena, "%s %s", DIORAMA_VERSION,
                                content_key(call->workspace->project->engine, content).hex));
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
  Content *content = call_open_content(call);
  const Asset *scene =
      content ? content_find(content, ASSET_SCENE, call_string(call, "scene"), &call->error) : NULL;
  if (!scene) return false;
  int cores = (int)MIN(uv_available_parallelism(), MAX_PLAYTEST_THREADS);
  PlaytestJob *job = arena_new(&call->arena, PlaytestJob, 1);
  *job = (PlaytestJob){
      .playtest.plan = make_plan(call, content, scene->name),
      .setup = {project->engine, call_hold_content(call, content),
                (int)call_integer(call, "threads", cores), shard - 1, shards,
                call_as_progress(call)},
  };
  call_at_end(call, free_playtest, &job->playtest);
  NameWarnings warnings = {call, .content = content};
  name_warnings_check_all(&warnings, "until", call_json(call, "until"));
  name_warnings_check_all(&warnings, "measure", call_json(call, "measure"));
  if (warnings.sentences) json_object_set(job->playtest.plan, "warnings", warnings.sentences);
  runs_make_room(&call->workspace->runs->runs, NULL, PLAYTEST_THREAD_BYTES);
  return call_finish_in_background(call, play, job);
}
