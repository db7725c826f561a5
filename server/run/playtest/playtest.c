#include "run/playtest/playtest.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <time.h>

#include "engine/game/component_api.h"
#include "os/memory_limit.h"
#include "run/bots.h"
#include "run/headroom.h"
#include "run/playtest/coverage.h"
#include "run/playtest/move_counts.h"
#include "run/recording.h"
#include "run/search/crew.h"
#include "run/search/endings.h"
#include "run/search/question.h"

enum {
  STUCK_SECONDS = 30,
  CACHE_LINE = 64,
  FRAMES_BETWEEN_REPORTS = 256,
  WORK_BETWEEN_REPORTS = 1 << 20,
  MICROSECONDS_BETWEEN_TRIES = 20000,
  MOST_TEXT_BYTES = 16 << 20, /* a game's texts only grow, so past this it is recreated */
  LONGEST_MEASURE = 200,
};

typedef struct {
  Playtest *playtest;
  const PlaytestSetup *setup;
  GameOptions options;
  Array(Content *) variants;
  const json_t *until, *measure;
  double max_seconds, deadline;
  atomic_size_t next, done;
  atomic_bool peeks;

  pthread_mutex_t lock; /* for the playtest's `games`, and: */
  size_t whole;         /* the games before this one are all over */
  atomic_size_t failed; /* the first game that could not start; SIZE_MAX for none */
  Error error;
} Shared;

typedef struct {
  Observer observer;
  Shared *shared;
  Game *game;
  Bots *bots;
  Endings until;
  Array(Reading) readings;
  Array(ActOutcome) outcomes;
  PlayedGame *played;
  int32_t last_active_frame;
  Text refusal; /* of the latest act, if it was refused */
  Text warning_code;
  uint64_t checked_at, reported_at; /* in the game's work */
  MoveCounts moves;
  Coverage coverage;
  char gap[2 * CACHE_LINE]; /* or the next thread's Worker would share a line with this one */
} Worker;

void playtest_count_move(Playtest *playtest, const char *move, int32_t outcome, int64_t games) {
  json_t *counts = json_object_get(playtest->moves, move);
  if (!counts) {
    counts = json_array();
    for (size_t i = 0; i <= playtest_plan_count(playtest, "until"); i++)
      json_array_append_new(counts, json_integer(0));
    if (json_object_set_new_nocheck(playtest->moves, move, counts) != 0) return;
  }
  json_t *count = json_array_get(counts, (size_t)outcome + 1);
  json_integer_set(count, json_integer_value(count) + games);
}

/* One game */

static void destroy_game(Worker *worker) {
  move_counts_forget_texts(&worker->moves);
  game_destroy(worker->game);
  worker->game = NULL;
}

static void note_reached(Observer *observer, const Game *game, const Reached *reached) {
  coverage_note(&CONTAINER_OF(observer, Worker, observer)->coverage, game, reached);
}

static void watch(Observer *observer, const Game *game, const Event *event) {
  Worker *worker = CONTAINER_OF(observer, Worker, observer);
  if (event->type == EVENT_MESSAGE) {
    worker->last_active_frame = game->state.frame;
    goals_hear(&worker->until.goals, game->texts, event->name);
  } else if (event->type == EVENT_SCENE && observer->reach) {
    coverage_note_scene(&worker->coverage, game_chars(game, event->name));
  } else if (event->type == EVENT_WARNING) {
    PlayedGame *played = worker->played;
    const char *code = game_chars(game, event->name);
    played->warning_count += event->name == worker->warning_code;
    if (played->warning &&
        (warning_stops_script(played->warning_code) || !warning_stops_script(code)))
      return;
    free(played->warning_code);
    free(played->warning);
    played->warning_code = memory_copy_string(code);
    played->warning = memory_copy_string(event->sentence ? event->sentence : "");
    worker->warning_code = event->name;
    played->warning_count = 1;
  }
}

static bool begin(Worker *worker, size_t index, Error *error) {
  const Shared *shared = worker->shared;
  Content *content = shared->variants.items[index % shared->variants.count];
  if (worker->game &&
      (worker->game->content != content || texts_size(worker->game->texts) > MOST_TEXT_BYTES))
    destroy_game(worker);
  if (!worker->game) worker->game = game_create(shared->setup->engine, content);
  worker->game->observer = &worker->observer;
  worker->until.goals.count = 0;
  worker->last_active_frame = 0;
  worker->refusal = 0;
  GameOptions options = shared->options;
  options.seed = (uint64_t)worker->played->seed;
  if (!game_begin(worker->game, &options, error)) return false;
  World *world = worker->game->world;
  worker->readings.count = json_array_size(shared->measure);
  array_reserve(&worker->readings, worker->readings.count);
  for (size_t i = 0; i < worker->readings.count; i++)
    if (!reading_parse(world, json_array_get(shared->measure, i), &worker->readings.items[i],
                       error))
      return error_within(error, "measure[%zu]: ", i);
  return endings_parse(world, shared->until, &worker->until, error) &&
         bots_create(&worker->bots, worker->game, shared->playtest->plan, options.seed, error);
}

static bool should_continue(Shared *shared) {
  return progress_report(shared->setup->progress, (double)shared->done,
                         (double)shared->playtest->games.count) &&
         (!shared->deadline || clock_seconds() < shared->deadline);
}

static bool is_cancelled(Worker *worker) {
  const Game *game = worker->game;
  if (game->state.frame % FRAMES_BETWEEN_REPORTS &&
      game->work - worker->reported_at < WORK_BETWEEN_REPORTS)
    return false;
  worker->reported_at = game->work;
  return !should_continue(worker->shared);
}

/* False where the playtest was stopped while the bots thought. */
static bool play_frame(Worker *worker, size_t index) {
  Game *game = worker->game;
  Bots *bots = worker->bots;
  while (bots && !bots_think(bots, game))
    if (!should_continue(worker->shared)) return false;
  size_t count = 0;
  const Act *acts = bots ? bots_acts(bots, game, &count) : NULL;
  for (size_t i = 0; i < count && worker->shared->variants.count == 1; i++)
    move_counts_note(&worker->moves, game, &acts[i], index);
  game_step(game, acts, count, array_reserve(&worker->outcomes, count));
  for (const ActOutcome *outcome = worker->outcomes.items; count--; outcome++) {
    if (outcome->taken) worker->last_active_frame = game->state.frame;
    worker->refusal = outcome->taken ? 0 : outcome->reason;
  }
  if (bots) bots_warn(bots, game);
  bots_forget(bots);
  return true;
}

static char *explain_stuck(const Worker *worker) {
  const Game *game = worker->game;
  Moves moves = {0};
  game_list_moves(game, &moves);
  Buffer why = {0};
  Text team = moves.acts.count ? moves.acts.items[0].team : 0;
  if (!moves.acts.count && game_why_no_moves(game))
    buffer_add_string(&why, game_why_no_moves(game));
  else if (worker->refusal)
    buffer_format(&why, "The bot's last act was refused: %s", game_chars(game, worker->refusal));
  else if (!moves.acts.count)
    buffer_add_string(&why, "There is no move to make, and no condition of `until` holds.");
  else
    buffer_format(&why, "There are moves%s%.100s, but no bot made one.", team ? " for " : "",
                  game_chars(game, team));
  array_free(&moves.acts);
  return buffer_take(&why);
}

/* A game that is stopped before its end is left with no `frames`. */
static bool play(Worker *worker, size_t index, Error *error) {
  Shared *shared = worker->shared;
  Game *game = worker->game;
  PlayedGame *played = worker->played;
  int32_t last = MAX(game_frames_in(game, shared->max_seconds), 1);
  if (worker->observer.reach) coverage_note_scene(&worker->coverage, shared->options.scene);
  played->outcome = UNFINISHED;
  while (played->outcome == UNFINISHED && game->state.frame < last) {
    if (!play_frame(worker, index) || is_cancelled(worker)) return true;
    played->outcome = goals_find_met(game->world, &worker->until.goals);
    if (!headroom_check_often(game, &worker->checked_at, error)) return false;
  }
  played->frames = game->state.frame;
  if (played->outcome == UNFINISHED &&
      last - worker->last_active_frame > MIN(game_frames_in(game, STUCK_SECONDS), last / 2))
    played->why_stuck = explain_stuck(worker);
  if (bots_have_peeked(worker->bots)) shared->peeks = true;
  return true;
}

static Measure measure(World *world, const Reading *reading) {
  Value value = reading_get(world, reading);
  Measure taken = {.number = NAN};
  if (value.kind == VALUE_NUMBER || value.kind == VALUE_BOOLEAN) {
    value_as_number(value, &taken.number);
  } else if (value.kind != VALUE_NONE) {
    Buffer text = {0};
    value_print(&text, world, value);
    text.length = MIN(text.length, LONGEST_MEASURE);
    taken.text = buffer_take(&text);
  }
  return taken;
}

/* For each condition and then each reading: a sentence, or null. */
static json_t *find_dead_ends(const Worker *worker) {
  json_t *sentences = json_array();
  size_t conditions = worker->until.goals.count;
  for (size_t i = 0; i < conditions + worker->readings.count; i++) {
    const Reading *reading = i < conditions ? &worker->until.goals.items[i].condition.reading
                                            : &worker->readings.items[i - conditions];
    Error error;
    json_array_append_new(sentences, reading_check_path(worker->game->world, reading, &error)
                                         ? json_null()
                                         : json_string_nocheck(error.message));
  }
  return sentences;
}

/* Threads */

static void note_failure(Shared *shared, size_t index, const Error *error) {
  pthread_mutex_lock(&shared->lock);
  if (index < shared->failed) {
    shared->failed = index;
    shared->error = *error;
    if (index >= shared->variants.count)
      error_prepend(&shared->error, "With the seed %lld, ",
                    (long long)shared->playtest->games.items[index].seed);
    if (index % shared->variants.count)
      error_prepend(&shared->error, "In variants[%zu]: ", index % shared->variants.count);
  }
  pthread_mutex_unlock(&shared->lock);
}

static void keep_game(Worker *worker, size_t index) {
  Shared *shared = worker->shared;
  Playtest *playtest = shared->playtest;
  pthread_mutex_lock(&shared->lock);
  playtest->games.items[index] = *worker->played;
  while (shared->whole < playtest->games.count && playtest->games.items[shared->whole].frames)
    shared->whole++;
  size_t whole = shared->whole;
  pthread_mutex_unlock(&shared->lock);
  move_counts_settle(&worker->moves, playtest, whole);
}

static void work(void *workers, size_t member) {
  Worker *worker = (Worker *)workers + member;
  Shared *shared = worker->shared;
  Playtest *playtest = shared->playtest;
  for (size_t index; (index = shared->next++) < MIN(playtest->games.count, shared->failed) &&
                     (!index || should_continue(shared));
       shared->done++) {
    Error error;
    PlayedGame played = playtest->games.items[index];
    worker->played = &played;
    if (begin(worker, index, &error) && play(worker, index, &error)) {
      if (!index && !shared->setup->shard) playtest->dead_ends = find_dead_ends(worker);
      for (size_t i = 0; i < worker->readings.count; i++)
        playtest->measures.items[index * worker->readings.count + i] =
            measure(worker->game->world, &worker->readings.items[i]);
    } else {
      note_failure(shared, index, &error);
    }
    keep_game(worker, index);
    bots_destroy(worker->bots);
    worker->bots = NULL;
    worker->played = NULL;
    worker->game->observer = NULL;
  }
  if (worker->game) destroy_game(worker);
  endings_free(&worker->until);
  array_free(&worker->readings);
  array_free(&worker->outcomes);
}

static void work_on_threads(Shared *shared, size_t count) {
  Playtest *playtest = shared->playtest;
  count = MAX(count, 1);
  Worker *workers = memory_zeroed(count, sizeof *workers);
  for (size_t i = 0; i < count; i++)
    workers[i] = (Worker){{watch, .reach = playtest->never ? note_reached : NULL}, shared};
  Crew *crew = crew_create(count, work, workers);
  crew_run(crew);
  crew_destroy(crew);
  for (size_t i = 0; i < count; i++) {
    move_counts_settle(&workers[i].moves, playtest, shared->whole);
    move_counts_end(&workers[i].moves, playtest);
    coverage_end(&workers[i].coverage, playtest->never);
  }
  free(workers);
}

/* The limit is the process's, so its playtests take turns, on as many threads as fit. */
static void work_within_memory(Shared *shared, size_t threads) {
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  while (pthread_mutex_trylock(&turn) != 0) {
    if (!should_continue(shared)) return;
    nanosleep(&(struct timespec){.tv_nsec = 1000L * MICROSECONDS_BETWEEN_TRIES}, NULL);
  }
  while (threads > 1 && !memory_has_room(threads * PLAYTEST_THREAD_BYTES)) threads--;
  work_on_threads(shared, threads);
  pthread_mutex_unlock(&turn);
}

static bool make_variants(Shared *shared, Error *error) {
  const PlaytestSetup *setup = shared->setup;
  const json_t *vary = json_object_get(shared->playtest->plan, "vary");
  for (size_t i = 0; i < variants_count(vary); i++) {
    Content *content =
        variant_create(setup->engine, setup->content, shared->options.scene, vary, i, error);
    if (!content) return false;
    array_push(&shared->variants, content);
  }
  return true;
}

static void keep_first_games(Playtest *playtest, size_t count) {
  size_t readings = playtest_plan_count(playtest, "measure");
  while (playtest->measures.count > count * readings) free(array_pop(&playtest->measures).text);
  for (; playtest->games.count > count; playtest->games.count--) {
    free(array_last(&playtest->games).why_stuck);
    free(array_last(&playtest->games).warning_code);
    free(array_last(&playtest->games).warning);
  }
}

static bool play_all(Shared *shared, Error *error) {
  Playtest *playtest = shared->playtest;
  const PlaytestSetup *setup = shared->setup;
  assert(shared->variants.count > 0);
  int64_t seeds = json_integer_value(json_object_get(playtest->plan, "games"));
  for (int64_t i = setup->shard; i < seeds; i += setup->shards)
    for (size_t variant = 0; variant < shared->variants.count; variant++)
      array_push(&playtest->games, (PlayedGame){.seed = (int64_t)shared->options.seed + i});
  while (playtest->measures.count < playtest->games.count * json_array_size(shared->measure))
    array_push(&playtest->measures, (Measure){0});
  if (json_object_get(playtest->plan, "coverage"))
    playtest->never =
        coverage_list(setup->engine, setup->content, shared->options.scene, playtest->plan);

  size_t threads = MIN((size_t)setup->threads, playtest->games.count);
  if (memory_limit() == SIZE_MAX)
    work_on_threads(shared, threads);
  else
    work_within_memory(shared, threads);
  if (shared->failed != SIZE_MAX && error) *error = shared->error;
  playtest->peeks = shared->peeks;
  size_t kept = shared->whole - shared->whole % shared->variants.count;
  playtest->games_left_out = playtest->games.count - kept;
  keep_first_games(playtest, kept);
  return shared->failed == SIZE_MAX;
}

bool playtest_play(Playtest *playtest, const PlaytestSetup *setup, Error *error) {
  assert(setup->threads <= MAX_PLAYTEST_THREADS);
  assert(setup->shard >= 0 && setup->shard < setup->shards);
  const json_t *plan = playtest->plan;
  Shared shared = {.playtest = playtest,
                   .setup = setup,
                   .options = recording_options(plan),
                   .deadline = setup->budget ? clock_seconds() + setup->budget : 0,
                   .until = json_object_get(plan, "until"),
                   .measure = json_object_get(plan, "measure"),
                   .max_seconds = json_number_value(json_object_get(plan, "maxSeconds")),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .failed = SIZE_MAX};
  playtest->moves = json_object();
  bool ok = make_variants(&shared, error) && play_all(&shared, error);
  array_each (content, &shared.variants) content_release(*content);
  array_free(&shared.variants);
  return ok;
}

void playtest_free(Playtest *playtest) {
  keep_first_games(playtest, 0);
  array_free(&playtest->games);
  array_free(&playtest->measures);
  json_decref(playtest->plan);
  json_decref(playtest->moves);
  json_decref(playtest->dead_ends);
  json_decref(playtest->never);
}
