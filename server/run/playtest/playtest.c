#include "run/playtest/playtest.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <time.h>

#include "engine/game/component_api.h"
#include "os/memory_limit.h"
#include "run/goals.h"
#include "run/headroom.h"
#include "run/recording.h"

enum {
  STUCK_SECONDS = 30,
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
  Bot bot;
  const json_t *until, *measure;
  double max_seconds;
  atomic_size_t next, done;

  pthread_mutex_t lock; /* for the playtest's `moves`, and: */
  atomic_size_t failed; /* the first game that could not start; SIZE_MAX for none */
  Error error;
} Shared;

/* A kind of act: its type, and the name of its entity or, for a `move` or with none, of its action.
 */
typedef struct {
  ActType type;
  Text name;
  size_t last_game; /* 1 + its index */
} MoveKind;

typedef struct {
  Observer observer;
  Shared *shared;
  Game *game;
  Goals until;
  Array(Reading) readings;
  Moves moves;
  PlayedGame *played;
  int32_t last_active_frame;
  Text warning_code;
  uint64_t checked_at, reported_at; /* in the game's work */

  Array(MoveKind) kinds;
  Map kind_by_name[ACT_SEND + 1]; /* from 1 + the name to 1 + the index */
  Array(uint32_t) kinds_in_game;
  Array(int64_t) counts; /* for each kind, by 1 + the outcome */
} Worker;

/* Kinds of act */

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

static size_t count_outcomes(const Worker *worker) {
  return json_array_size(worker->shared->until) + 1;
}

static void note_move(Worker *worker, const Act *act, size_t game) {
  const World *world = worker->game->world;
  Text name = act->value.kind == VALUE_TEXT ? act->value.text : act->name;
  if (act->type == ACT_MOVE)
    name = act->name;
  else if (entity_exists(world, act->entity))
    name = entity_node(world, act->entity)->name;
  uint32_t place = map_get(&worker->kind_by_name[act->type], name + 1);
  if (!place) {
    array_push(&worker->kinds, (MoveKind){.type = act->type, .name = name});
    for (size_t i = 0; i < count_outcomes(worker); i++) array_push(&worker->counts, 0);
    place = (uint32_t)worker->kinds.count;
    map_set(&worker->kind_by_name[act->type], name + 1, place);
  }
  MoveKind *kind = &worker->kinds.items[place - 1];
  if (kind->last_game != game + 1) array_push(&worker->kinds_in_game, place - 1);
  kind->last_game = game + 1;
}

/* The move counts are keyed by the game's texts, so they are merged before it is destroyed. */
static void flush_and_destroy_game(Worker *worker) {
  Shared *shared = worker->shared;
  const int64_t *count = worker->counts.items;
  Buffer move = {0};
  pthread_mutex_lock(&shared->lock);
  array_each (kind, &worker->kinds) {
    move.length = 0;
    buffer_format(&move, "%s%s%.100s", act_type_name(kind->type), kind->name ? " " : "",
                  game_chars(worker->game, kind->name));
    for (size_t i = 0; i < count_outcomes(worker); i++)
      playtest_count_move(shared->playtest, buffer_string(&move), (int32_t)i - 1, *count++);
  }
  pthread_mutex_unlock(&shared->lock);
  buffer_free(&move);
  array_free(&worker->kinds);
  array_free(&worker->counts);
  for (size_t i = 0; i < COUNT_OF(worker->kind_by_name); i++) map_free(&worker->kind_by_name[i]);
  game_destroy(worker->game);
  worker->game = NULL;
}

/* One game */

static void watch(Observer *observer, const Game *game, const Event *event) {
  Worker *worker = CONTAINER_OF(observer, Worker, observer);
  if (event->type == EVENT_MESSAGE) {
    worker->last_active_frame = game->state.frame;
    goals_hear(&worker->until, game->texts, event->name);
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

static bool begin(Worker *worker, Error *error) {
  const Shared *shared = worker->shared;
  if (worker->game && texts_size(worker->game->texts) > MOST_TEXT_BYTES)
    flush_and_destroy_game(worker);
  if (!worker->game) worker->game = game_create(shared->setup->engine, shared->setup->content);
  worker->game->observer = &worker->observer;
  worker->until.count = 0;
  worker->last_active_frame = 0;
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
  return goals_parse(world, shared->until, "until", &worker->until, error);
}

static bool should_continue(Shared *shared) {
  return progress_report(shared->setup->progress, (double)shared->done,
                         (double)shared->playtest->games.count);
}

static bool is_cancelled(Worker *worker) {
  const Game *game = worker->game;
  if (game->state.frame % FRAMES_BETWEEN_REPORTS &&
      game->work - worker->reported_at < WORK_BETWEEN_REPORTS)
    return false;
  worker->reported_at = game->work;
  return !should_continue(worker->shared);
}

static bool play(Worker *worker, size_t index, Error *error) {
  Shared *shared = worker->shared;
  Game *game = worker->game;
  PlayedGame *played = worker->played;
  int32_t last = MAX(game_frames_in(game, shared->max_seconds), 1);
  played->outcome = UNFINISHED;
  worker->kinds_in_game.count = 0;
  while (played->outcome == UNFINISHED && game->state.frame < last) {
    const Act *act = bot_choose(shared->bot, (uint64_t)played->seed, game, &worker->moves);
    ActOutcome outcome = {0};
    if (act) note_move(worker, act, index);
    game_step(game, act, act ? 1 : 0, &outcome);
    if (outcome.taken) worker->last_active_frame = game->state.frame;
    played->outcome = goals_find_met(game->world, &worker->until);
    if (!headroom_check_often(game, &worker->checked_at, error)) return false;
    if (is_cancelled(worker)) break;
  }
  played->frames = game->state.frame;
  played->is_stuck =
      played->outcome == UNFINISHED &&
      last - worker->last_active_frame > MIN(game_frames_in(game, STUCK_SECONDS), last / 2);
  array_each (kind, &worker->kinds_in_game)
    worker->counts.items[*kind * count_outcomes(worker) + (size_t)(played->outcome + 1)]++;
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
  size_t conditions = worker->until.count;
  for (size_t i = 0; i < conditions + worker->readings.count; i++) {
    const Reading *reading = i < conditions ? &worker->until.items[i].condition.reading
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
    if (index)
      error_prepend(&shared->error, "With the seed %lld, ",
                    (long long)shared->playtest->games.items[index].seed);
  }
  pthread_mutex_unlock(&shared->lock);
}

static void *work(void *state) {
  Worker worker = {.observer.event = watch, .shared = state};
  Shared *shared = state;
  Playtest *playtest = shared->playtest;
  for (size_t index; (index = shared->next++) < MIN(playtest->games.count, shared->failed) &&
                     should_continue(shared);
       shared->done++) {
    Error error;
    PlayedGame played = playtest->games.items[index];
    worker.played = &played;
    if (begin(&worker, &error) && play(&worker, index, &error)) {
      if (!index && !shared->setup->shard) playtest->dead_ends = find_dead_ends(&worker);
      for (size_t i = 0; i < worker.readings.count; i++)
        playtest->measures.items[index * worker.readings.count + i] =
            measure(worker.game->world, &worker.readings.items[i]);
    } else {
      note_failure(shared, index, &error);
    }
    playtest->games.items[index] = played;
    worker.game->observer = NULL;
  }
  if (worker.game) flush_and_destroy_game(&worker);
  array_free(&worker.until);
  array_free(&worker.readings);
  array_free(&worker.moves.acts);
  array_free(&worker.kinds_in_game);
  return NULL;
}

/* This thread works too, so where no other can be made the games are still played. */
static void work_on_threads(Shared *shared, size_t count) {
  pthread_t threads[MAX_PLAYTEST_THREADS];
  size_t started = 0;
  while (started + 1 < count && pthread_create(&threads[started], NULL, work, shared) == 0)
    started++;
  work(shared);
  while (started) pthread_join(threads[--started], NULL);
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

bool playtest_play(Playtest *playtest, const PlaytestSetup *setup, Error *error) {
  assert(setup->threads <= MAX_PLAYTEST_THREADS);
  assert(setup->shard >= 0 && setup->shard < setup->shards);
  const json_t *plan = playtest->plan;
  Shared shared = {.playtest = playtest,
                   .setup = setup,
                   .options = recording_options(plan),
                   .bot = bot_from_name(json_string_value(json_object_get(plan, "bot"))),
                   .until = json_object_get(plan, "until"),
                   .measure = json_object_get(plan, "measure"),
                   .max_seconds = json_number_value(json_object_get(plan, "maxSeconds")),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .failed = SIZE_MAX};
  playtest->moves = json_object();
  for (int64_t i = setup->shard; i < json_integer_value(json_object_get(plan, "games"));
       i += setup->shards) {
    array_push(&playtest->games, (PlayedGame){.seed = (int64_t)shared.options.seed + i});
    for (size_t j = 0; j < json_array_size(shared.measure); j++)
      array_push(&playtest->measures, (Measure){0});
  }

  size_t threads = MIN((size_t)setup->threads, playtest->games.count);
  if (memory_limit() == SIZE_MAX)
    work_on_threads(&shared, threads);
  else
    work_within_memory(&shared, threads);
  if (shared.failed != SIZE_MAX && error) *error = shared.error;
  return shared.failed == SIZE_MAX;
}

void playtest_free(Playtest *playtest) {
  array_each (game, &playtest->games) {
    free(game->warning_code);
    free(game->warning);
  }
  array_each (taken, &playtest->measures) free(taken->text);
  array_free(&playtest->games);
  array_free(&playtest->measures);
  json_decref(playtest->plan);
  json_decref(playtest->moves);
  json_decref(playtest->dead_ends);
}
