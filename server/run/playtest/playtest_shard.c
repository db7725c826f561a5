#include "run/playtest/playtest_shard.h"

#include <math.h>

static void write_game(JsonWriter *writer, const PlayedGame *game, const Measure *measures,
                       size_t count) {
  write_number(writer, "seed", (double)game->seed);
  if (game->outcome != UNFINISHED) write_number(writer, "outcome", game->outcome);
  write_number(writer, "frames", game->frames);
  if (game->why_stuck) {
    write_boolean(writer, "stuck", true);
    write_string(writer, "why", game->why_stuck);
  }
  if (game->warning) {
    write_string(writer, "warningCode", game->warning_code);
    write_string(writer, "warning", game->warning);
    write_number(writer, "warningCount", (double)game->warning_count);
  }
  write_array(writer, "values");
  for (size_t i = 0; i < count; i++) {
    if (measures[i].text)
      write_string(writer, NULL, measures[i].text);
    else
      write_number(writer, NULL, measures[i].number);
  }
  write_array_end(writer);
}

static JsonWriter begin_line(Buffer *out) {
  JsonWriter writer = {.out = out};
  write_object(&writer, NULL);
  return writer;
}

static void end_line(JsonWriter *writer) {
  write_object_end(writer);
  buffer_add_char(writer->out, '\n');
}

void playtest_write_shard(Buffer *out, const Playtest *playtest) {
  JsonWriter writer = begin_line(out);
  write_json(&writer, "plan", playtest->plan);
  end_line(&writer);
  size_t readings = playtest_plan_count(playtest, "measure"),
         variants = playtest_variants(playtest);
  for (size_t i = 0; i < playtest->games.count; i++) {
    writer = begin_line(out);
    if (i % variants) write_number(&writer, "variant", (double)(i % variants));
    write_game(&writer, &playtest->games.items[i],
               readings ? &playtest->measures.items[i * readings] : NULL, readings);
    end_line(&writer);
  }
  writer = begin_line(out);
  write_json(&writer, "moves", playtest->moves);
  if (playtest->dead_ends) write_json(&writer, "deadEnds", playtest->dead_ends);
  if (playtest->never) write_json(&writer, "never", playtest->never);
  if (playtest->peeks) write_boolean(&writer, "peeks", true);
  if (playtest->games_left_out) write_number(&writer, "leftOut", (double)playtest->games_left_out);
  write_number(&writer, "games", (double)playtest->games.count);
  end_line(&writer);
}

static bool merge_plan(Playtest *playtest, json_t *plan, Error *error) {
  if (playtest->plan)
    return json_equal(plan, playtest->plan) ||
           error_set(error, ERROR_CONFLICT,
                     "This shard is of another playtest: its arguments, its project's files or "
                     "its version of Diorama differ from the first shard's.");
  double games = floor(json_number_value(json_object_get(plan, "games"))) *
                 (double)variants_count(json_object_get(plan, "vary"));
  if (!variants_check(json_object_get(plan, "vary"), NULL) ||
      !(games >= 1 && games <= MAX_PLAYTEST_GAMES) ||
      fabs(json_number_value(json_object_get(plan, "seed"))) > 0x1p53)
    return error_set(error, ERROR_INVALID_ARGUMENT, "This is not a playtest's plan.");
  playtest->plan = json_incref(plan);
  playtest->moves = json_object();
  array_reserve(&playtest->games, (size_t)games);
  for (size_t i = 0; i < (size_t)games; i++) {
    array_push(&playtest->games, (PlayedGame){0}); /* a game that is there has frames */
    for (size_t j = 0; j < playtest_plan_count(playtest, "measure"); j++)
      array_push(&playtest->measures, (Measure){0});
  }
  return true;
}

static char *copy_or_null(const char *string) { return string ? memory_copy_string(string) : NULL; }

static bool merge_game(Playtest *playtest, json_t *line, Error *error) {
  double seed, frames, outcome = UNFINISHED, warnings = 1;
  double variant = json_number_value(json_object_get(line, "variant"));
  double variants = (double)playtest_variants(playtest);
  int is_stuck = false;
  const char *code = "", *warning = NULL, *why = "";
  json_t *values;
  size_t readings = playtest_plan_count(playtest, "measure");
  if (json_unpack(line, "{sF s?F sF s?b s?s s?s s?s s?F so}", "seed", &seed, "outcome", &outcome,
                  "frames", &frames, "stuck", &is_stuck, "why", &why, "warningCode", &code,
                  "warning", &warning, "warningCount", &warnings, "values", &values) != 0)
    return error_set(error, ERROR_INVALID_ARGUMENT, "This is not a line of a shard.");
  double place =
      (seed - json_number_value(json_object_get(playtest->plan, "seed"))) * variants + variant;
  if (variant < 0 || variant >= variants || place < 0 || place >= (double)playtest->games.count ||
      frames < 1 || frames > INT32_MAX || outcome < UNFINISHED ||
      outcome >= (double)playtest_plan_count(playtest, "until") ||
      json_array_size(values) != readings)
    return error_set(error, ERROR_INVALID_ARGUMENT, "This game is not one of the plan's.");
  PlayedGame *game = &playtest->games.items[(size_t)place];
  if (game->frames)
    return error_set(error, ERROR_CONFLICT, "The seed %.0f is here twice. Give each shard once.",
                     seed);
  *game = (PlayedGame){(int64_t)seed,
                       (int32_t)outcome,
                       (int32_t)frames,
                       copy_or_null(is_stuck ? why : NULL),
                       copy_or_null(code),
                       copy_or_null(warning),
                       (int64_t)fmin(fabs(warnings), 0x1p40)};
  for (size_t i = 0; i < readings; i++) {
    const json_t *value = json_array_get(values, i);
    playtest->measures.items[(size_t)place * readings + i] =
        (Measure){json_is_number(value) ? json_number_value(value) : NAN,
                  copy_or_null(json_string_value(value))};
  }
  return true;
}

/* What no game reached is what every shard lists. */
static void merge_never(Playtest *playtest, json_t *never) {
  if (!playtest->never && json_is_object(never)) playtest->never = json_incref(never);
  const char *key;
  json_t *part;
  void *next;
  json_object_foreach_safe (playtest->never, next, key, part)
    if (!json_object_get(never, key)) json_object_del(playtest->never, key);
}

static bool merge_moves(Playtest *playtest, json_t *line) {
  const char *move;
  json_t *counts;
  json_object_foreach (json_object_get(line, "moves"), move, counts)
    for (size_t i = 0; i <= playtest_plan_count(playtest, "until"); i++)
      playtest_count_move(
          playtest, move, (int32_t)i - 1,
          (int64_t)fmin(fabs(json_number_value(json_array_get(counts, i))), MAX_PLAYTEST_GAMES));
  if (!playtest->dead_ends) playtest->dead_ends = json_incref(json_object_get(line, "deadEnds"));
  merge_never(playtest, json_object_get(line, "never"));
  playtest->peeks |= json_is_true(json_object_get(line, "peeks"));
  playtest->games_left_out +=
      (size_t)fmin(fabs(json_number_value(json_object_get(line, "leftOut"))), MAX_PLAYTEST_GAMES);
  playtest->games_with_moves += json_number_value(json_object_get(line, "games"));
  return true;
}

bool playtest_merge_line(Playtest *playtest, const char *line, size_t length, Error *error) {
  json_t *json = json_loadb(line, length, JSON_DECODE_INT_AS_REAL, NULL);
  bool is_merged;
  if (json_object_get(json, "plan"))
    is_merged = merge_plan(playtest, json_object_get(json, "plan"), error);
  else if (!json || !playtest->plan)
    is_merged = error_set(error, ERROR_INVALID_ARGUMENT,
                          "This is not what `diorama playtest --shard` writes, or it was cut off.");
  else if (json_object_get(json, "moves"))
    is_merged = merge_moves(playtest, json);
  else
    is_merged = merge_game(playtest, json, error);
  json_decref(json);
  return is_merged;
}

/* Those that shards left out at their budgets. False where a seed has only some of its variants. */
static bool close_gaps(Playtest *playtest) {
  size_t readings = playtest_plan_count(playtest, "measure"), kept = 0;
  size_t variants = playtest_variants(playtest);
  PlayedGame *games = playtest->games.items;
  for (size_t i = 0; i < playtest->games.count; i++)
    if (!games[i].frames != !games[i - i % variants].frames) return false;
  for (size_t i = 0; i < playtest->games.count; i++) {
    if (!games[i].frames) continue;
    for (size_t j = 0; j < readings; j++)
      playtest->measures.items[kept * readings + j] = playtest->measures.items[i * readings + j];
    games[kept++] = games[i];
  }
  playtest->games.count = kept;
  playtest->measures.count = kept * readings;
  return true;
}

bool playtest_end_merge(Playtest *playtest, Error *error) {
  if (!playtest->plan)
    return error_set(error, ERROR_INVALID_ARGUMENT, "There is no shard to merge.");
  size_t missing = 0;
  array_each (game, &playtest->games) missing += !game->frames;
  if (missing != playtest->games_left_out || !close_gaps(playtest))
    return error_set(error, ERROR_NOT_FOUND,
                     "%zu of the %zu games are missing. Give all of the shards, whole.", missing,
                     playtest->games.count);
  return playtest->games_with_moves == (double)playtest->games.count ||
         error_set(error, ERROR_INVALID_ARGUMENT, "A shard has lost its last line.");
}
