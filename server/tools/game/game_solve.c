/* game_solve */
#include "engine/format/lua_source.h"
#include "host/brief.h"
#include "host/loan.h"
#include "host/run_host.h"
#include "host/target.h"
#include "project/project.h"
#include "run/headroom.h"
#include "run/search/answer_json.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"

enum { DEFAULT_SECONDS = 50, MOST_THREADS = 64, ACTS_IN_BRIEF = 8 };

typedef struct {
  Question question;
  Run *run; /* where the search starts, and then where its way is played */
  bool has_answer, keeps_run;
  Tally tally;
} SolveJob;

static void free_job(Call *call, void *state) {
  SolveJob *job = state;
  question_free(&job->question);
  tally_free(&job->tally);
  if (job->run) run_destroy(job->run);
}

/* The start */

static int64_t seed_of(const Run *run) {
  return (int64_t)recording_options(run->recording.start).seed;
}

static Run *begin_run(const Engine *engine, Content *content, const char *scene, int64_t seed,
                      Error *error) {
  json_t *start =
      json_pack("{ss sI si}", "scene", scene, "seed", (json_int_t)seed, "fps", content->fps);
  Run *run = run_create(engine, content, start);
  json_decref(start);
  if (run_begin(run, error)) return run;
  run_destroy(run);
  return NULL;
}

static Run *start_from_scene(Call *call) {
  Content *content = call_open_content(call);
  const Asset *scene =
      content ? content_find(content, ASSET_SCENE, call_string(call, "scene"), &call->error) : NULL;
  runs_make_room(workspace_runs(call->workspace), NULL, 0);
  if (!scene || !headroom_check(0, &call->error)) return NULL;
  Run *run = NULL;
  call_hold_content(call, content);
  off_loop_if (true)
    run = begin_run(call->workspace->project->engine, content, scene->name,
                    call_integer(call, "seed", 1), &call->error);
  return run;
}

static Run *branch_from(Run *run) {
  Texts *texts = texts_clone(run->head.game->texts);
  Run *branch = NULL;
  reading_run (run) branch = run_branch(run, texts);
  return branch;
}

static bool parse_question(Call *call, SolveJob *job) {
  Game *game = job->run->head.game;
  if (!question_parse(&job->question, game, call_json(call, "until"), call_json(call, "by"),
                      &call->error))
    return false;
  /* A scene is searched from before its frame 0, in which it may end already. */
  if (!call_json(call, "run"))
    goals_hear_events(&job->question.endings.goals, game->texts, &job->run->latest.events);
  return true;
}

/* Whether a Lua script could come to set the last key of a path that leads nowhere yet. */
static bool is_in_a_script(const Content *content, const char *path) {
  const char *key = path + strlen(path);
  while (key > path && !strchr(".:", key[-1])) key--;
  return strchr(key, '[') || !key[strspn(key, "0123456789")] ||
         lua_source_any_has_key(content, key);
}

static void check_path(NameWarnings *names, const char *place, World *world,
                       const Reading *reading) {
  if (!is_in_a_script(names->content, world_chars(world, reading->key)))
    name_warnings_check_path(names, place, world, reading);
}

/* What other tools only warn of would make the answer a false `unreachable`. */
static bool check_names(Call *call, const SolveJob *job, const Run *source) {
  NameWarnings names = {call, job->run->recording.content, .run = source};
  World *world = job->run->head.game->world;
  name_warnings_check_all(&names, "until", call_json(call, "until"));
  name_warnings_check_all(&names, "by", call_json(call, "by"));
  const Question *question = &job->question;
  for (size_t i = 0; i < question->endings.goals.count; i++)
    if (!question->endings.goals.items[i].condition.message)
      check_path(&names, call_item_name(call, "until", i), world,
                 &question->endings.goals.items[i].condition.reading);
  for (size_t i = 0; i < question->by.count; i++)
    check_path(&names, call_item_name(call, "by", i), world, &question->by.items[i]);
  const char *problem = json_string_value(json_array_get(names.sentences, 0));
  return !problem || call_fail(call, ERROR_NOT_FOUND, "%s", problem);
}

/* Solving */

static bool solve(Call *call, SolveJob *job, Answer *answer) {
  return solver_answer(&job->question, job->run->head.game, answer, &call->error) &&
         !call_is_cancelled(call) &&
         (!answer->way.acts || way_play(&answer->way, job->run, &call->error));
}

static bool solve_one(Call *call, SolveJob *job) {
  Answer answer;
  bool ok = solve(call, job, &answer);
  size_t most_acts = call->is_brief ? ACTS_IN_BRIEF : SIZE_MAX;
  if (ok) answer_write(&call->reply, &job->question, &answer, seed_of(job->run), most_acts);
  if (ok && json_array_size(answer.way.acts) > most_acts)
    brief_write_more(call, "brief: false gives the acts");
  job->keeps_run = ok && (answer.result == SOLVED_REACHED || answer.result == SOLVED_FOUND);
  answer_free(&answer);
  return ok;
}

static bool go_to_next_seed(Call *call, SolveJob *job) {
  Run *last = job->run;
  int64_t seed = seed_of(last) + 1;
  job->run = begin_run(last->recording.engine, last->recording.content, run_scene(last), seed,
                       &call->error);
  run_destroy(last);
  return (job->run && parse_question(call, job)) ||
         error_within(&call->error, "With the seed %lld, ", (long long)seed);
}

/* One hard seed may take a few times its share of the time that is left, and no more. */
static bool solve_seeds(Call *call, SolveJob *job, size_t seeds) {
  enum { MOST_SHARES = 3 };
  double end = job->question.deadline;
  for (size_t left = seeds; left && (left == seeds || clock_seconds() < end); left--) {
    if (left < seeds && !go_to_next_seed(call, job)) return false;
    double now = clock_seconds();
    job->question.deadline = now + (end - now) * MOST_SHARES / (double)(left + MOST_SHARES - 1);
    Answer answer;
    bool ok = solve(call, job, &answer);
    if (ok) tally_add(&job->tally, &answer, seed_of(job->run));
    answer_free(&answer);
    if (!ok) return false;
  }
  tally_write(&call->reply, &job->question, &job->tally, seeds);
  return true;
}

static void work(Call *call, void *state) {
  SolveJob *job = state;
  Question *question = &job->question;
  question->began = clock_seconds();
  question->deadline = question->began + question->total;
  size_t seeds = (size_t)call_integer(call, "seeds", 0);
  job->has_answer = seeds ? solve_seeds(call, job, seeds) : solve_one(call, job);
}

static bool finish(Call *call, void *state) {
  SolveJob *job = state;
  if (!job->has_answer || call_is_cancelled(call)) return false;
  if (!job->keeps_run) return true;
  Error error;
  if (!runs_have_room(workspace_runs(call->workspace), &error)) {
    write_string(&call->reply, "noRun", error.message);
    return true;
  }
  call_add_run(call, job->run);
  call_write_run(call, job->run);
  job->run = NULL;
  return true;
}

static bool check_arguments(Call *call) {
  bool has_run = call_json(call, "run");
  if (has_run == (call_json(call, "scene") != NULL))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "Give either a `scene` to search from its start, or a `run` from its frame.");
  if (has_run && (call_json(call, "seed") || call_json(call, "seeds")))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "A run has its seed already. `seed` and `seeds` go with `scene`.");
  return json_array_size(call_json(call, "until")) ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "`until` needs a goal, as [{\"message\": \"Victory\"}].");
}

static Ask ask_of(const char *name) {
  if (name && strcmp(name, "deadEnds") == 0) return ASK_DEAD_ENDS;
  return name && strcmp(name, "bestPlay") == 0 ? ASK_BEST_PLAY : ASK_REACH;
}

bool tool_game_solve(Call *call) {
  const char *handle = call_string(call, "run");
  OpenRun open = {0};
  if (!check_arguments(call) || !call_need_project(call) ||
      (handle && (!call_open_run(call, handle, RUN_TO_READ, &open) ||
                  !call_make_room_to_copy(call, open.run))))
    return false;
  SolveJob *job = arena_new(&call->arena, SolveJob, 1);
  int64_t cores = MIN(uv_available_parallelism(), MOST_THREADS);
  *job = (SolveJob){
      .question = {ask_of(call_string(call, "ask")),
                   .every = (int32_t)call_integer(call, "every", 0),
                   .most_positions = (size_t)call_integer(call, "maxPositions", INT32_MAX),
                   .threads = (size_t)call_integer(call, "threads", cores),
                   .total = call_number(call, "budgetSeconds", DEFAULT_SECONDS),
                   .progress = call_as_progress(call)},
      .run = handle ? branch_from(open.run) : start_from_scene(call),
  };
  call_at_end(call, free_job, job);
  return job->run && parse_question(call, job) && check_names(call, job, open.run) &&
         call_in_background(call, work, finish, job);
}
