/* Many games of one scene, played by a bot from one seed after another, on several threads. Each
 * game depends only on its seed, so the results depend on nothing else. */
#pragma once

#include "engine/game/game.h"
#include "run/playtest/variants.h"
#include "run/progress.h"

enum { MAX_PLAYTEST_GAMES = 1000000, MAX_PLAYTEST_THREADS = 256 };

enum { UNFINISHED = -1 };

typedef struct {
  double number;
  char *text; /* in its place, for a value that is not a number, a boolean or null */
} Measure;    /* null is NaN */

typedef struct {
  int64_t seed;
  int32_t outcome; /* the index of the condition that ended it, or UNFINISHED */
  int32_t frames;
  /* Why it is unfinished, if no act was taken or message sent for its last stretch; or NULL. */
  char *why_stuck;
  char *warning_code, *warning; /* the first that stopped a script, else its first; or NULL */
  int64_t warning_count;        /* of those with that code */
} PlayedGame;

typedef struct {
  /* What was asked: a game's start (recording.h) with `games`, `maxSeconds`, `measure`, any `vary`
   * and `coverage`, and for telling shards of different playtests apart, `content`. Any `warnings`
   * are sentences about the names in it. */
  json_t *plan;
  Array(PlayedGame) games; /* for each seed in turn, one for each variant */
  Array(Measure) measures; /* for each game in turn, one for each reading */
  json_t *moves;           /* for each kind of act, the games that it was made in, by outcome */
  json_t *dead_ends;       /* why a path of `until` or `measure` led nowhere in the first game */
  json_t *never;           /* with `coverage`, what no game has reached (coverage.h) */
  bool peeks;              /* a search bot saw secrets */
  size_t games_left_out;   /* of `games`, since the budget ran out */
  double games_with_moves; /* in a merge, the games that `moves` covers so far */
} Playtest;

typedef struct {
  const Engine *engine;
  Content *content;
  int threads;
  int shard, shards; /* it plays every `shards`th game, from the `shard`th; from 0 */
  Progress progress;
  double budget; /* in seconds; 0 for none */
} PlaytestSetup;

/* The memory that one thread may need for a game that runs away. */
enum { PLAYTEST_THREAD_BYTES = 3 * GROWTH_BYTES };

/* Plays the games of `playtest->plan`, in the order of their seeds. It fails where the scene can't
 * start, a reading can't be resolved or memory runs short. */
bool playtest_play(Playtest *playtest, const PlaytestSetup *setup, Error *error);

/* Adds to the count of games with an outcome in which a kind of act was made. */
void playtest_count_move(Playtest *playtest, const char *move, int32_t outcome, int64_t games);

void playtest_free(Playtest *playtest);

static inline size_t playtest_plan_count(const Playtest *playtest, const char *key) {
  return json_array_size(json_object_get(playtest->plan, key));
}

static inline size_t playtest_variants(const Playtest *playtest) {
  return variants_count(json_object_get(playtest->plan, "vary"));
}
