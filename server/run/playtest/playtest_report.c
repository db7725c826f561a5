#include "run/playtest/playtest_report.h"

#include <math.h>

#include "run/events.h"
#include "run/playtest/differences.h"
#include "run/reply_format.h"

enum {
  EXAMPLES = 3,
  COMMONEST_VALUES = 8,
  WARNINGS_SHOWN = 8,
  MOVES_SHOWN = 40,
  LONGEST_ECHO = 300,
  ROOM_FOR_VALUES = 14000,
  ROOM_FOR_MOVES = 20000,
  ROOM_FOR_NEVER = 22000,
};

static double rounded(double number) {
  return fabs(number) < 1e9 ? round(number * 1e4) / 1e4 : number;
}

/* Wilson's score interval at 95%, which holds up near 0 and 1 and for few games. */
static void write_share(JsonWriter *writer, size_t count, size_t total) {
  if (!total) return;
  const double z = 1.959964;
  double n = (double)total, share = (double)count / n;
  double centre = share + z * z / (2 * n), scale = 1 + z * z / n;
  double spread = z * sqrt(share * (1 - share) / n + z * z / (4 * n * n));
  write_number(writer, "share", share);
  write_array(writer, "interval");
  write_number(writer, NULL, count ? floor((centre - spread) / scale * 1e4) / 1e4 : 0);
  write_number(writer, NULL, count < total ? ceil((centre + spread) / scale * 1e4) / 1e4 : 1);
  write_array_end(writer);
}

/* Groups of games */

typedef struct {
  size_t count;
  int64_t examples[EXAMPLES];
} Group;

static void group_add(Group *group, const PlayedGame *game) {
  if (group->count < EXAMPLES) group->examples[group->count] = game->seed;
  group->count++;
}

static void write_examples(JsonWriter *writer, const char *key, const Group *group) {
  write_array(writer, key);
  for (size_t i = 0; i < MIN(group->count, EXAMPLES); i++)
    write_number(writer, NULL, (double)group->examples[i]);
  write_array_end(writer);
}

static void write_counted(JsonWriter *writer, const char *key, const char *examples_key,
                          const Group *group) {
  write_number(writer, key, (double)group->count);
  if (group->count) write_examples(writer, examples_key, group);
}

/* Whether no game met the condition at this index, or past those, had a value for the reading. */
static bool never_had_result(const Playtest *playtest, size_t index) {
  size_t conditions = playtest_plan_count(playtest, "until");
  size_t readings = playtest_plan_count(playtest, "measure");
  for (size_t i = 0; i < playtest->games.count && index < conditions + readings; i++) {
    const Measure *taken =
        index < conditions ? NULL : &playtest->measures.items[i * readings + index - conditions];
    if (taken ? taken->text || !isnan(taken->number)
              : playtest->games.items[i].outcome == (int32_t)index)
      return false;
  }
  return true;
}

/* Those about what was asked, rather than about a game. A new array of sentences. */
static json_t *plan_warnings(const Playtest *playtest) {
  json_t *sentences = json_array();
  json_array_extend(sentences, json_object_get(playtest->plan, "warnings"));
  for (size_t i = 0; i < json_array_size(playtest->dead_ends); i++)
    if (json_is_string(json_array_get(playtest->dead_ends, i)) && never_had_result(playtest, i))
      json_array_append(sentences, json_array_get(playtest->dead_ends, i));
  return sentences;
}

static void write_warning(JsonWriter *writer, const char *code, const char *message, double count,
                          const Group *games) {
  write_object(writer, NULL);
  write_string(writer, "code", code);
  write_chars(writer, "message", message, strnlen(message, 400));
  write_number(writer, "count", count);
  write_number(writer, "games", (double)games->count);
  write_examples(writer, "examples", games);
  write_object_end(writer);
}

/* Each stopped script is a kind of its own, and those come first. */
static void write_warnings(JsonWriter *writer, const Playtest *playtest) {
  struct {
    const PlayedGame *first;
    Group group;
    double count;
  } kinds[WARNINGS_SHOWN] = {0};
  size_t count = 0;
  for (int stops = 1; stops >= 0; stops--)
    array_each (game, &playtest->games) {
      if (!game->warning || warning_stops_script(game->warning_code) != stops) continue;
      size_t i = 0;
      while (i < count && (strcmp(kinds[i].first->warning_code, game->warning_code) != 0 ||
                           (stops && strcmp(kinds[i].first->warning, game->warning) != 0)))
        i++;
      if (i == WARNINGS_SHOWN) continue;
      if (i == count) kinds[count++].first = game;
      group_add(&kinds[i].group, game);
      kinds[i].count += (double)game->warning_count;
    }
  json_t *asked = plan_warnings(playtest);
  if (count || json_array_size(asked)) {
    write_array(writer, "warnings");
    for (size_t i = 0; i < count; i++)
      write_warning(writer, kinds[i].first->warning_code, kinds[i].first->warning, kinds[i].count,
                    &kinds[i].group);
    for (size_t i = 0; i < MIN(json_array_size(asked), WARNINGS_SHOWN); i++)
      if (json_is_string(json_array_get(asked, i)))
        write_warning(writer, "name_not_found", json_string_value(json_array_get(asked, i)), 1,
                      &(Group){0});
    write_array_end(writer);
  }
  json_decref(asked);
}

static void write_outcomes(JsonWriter *writer, const Playtest *playtest) {
  const json_t *until = json_object_get(playtest->plan, "until");
  size_t outcomes = json_array_size(until);
  Group *groups = memory_zeroed(outcomes + 3, sizeof *groups);
  Group *unfinished = groups + outcomes, *stuck = unfinished + 1, *warned = stuck + 1;
  array_each (game, &playtest->games) {
    group_add(game->outcome == UNFINISHED ? unfinished : &groups[game->outcome], game);
    if (game->why_stuck) group_add(stuck, game);
    if (game->warning) group_add(warned, game);
  }
  write_array(writer, "outcomes");
  for (size_t i = 0; i < outcomes; i++) {
    write_object(writer, NULL);
    write_json_truncated(writer, "condition", json_array_get(until, i), LONGEST_ECHO);
    const char *winner = json_string_value(json_object_get(json_array_get(until, i), "winner"));
    if (winner) write_string(writer, "winner", winner);
    write_number(writer, "games", (double)groups[i].count);
    write_share(writer, groups[i].count, playtest->games.count);
    write_examples(writer, "examples", &groups[i]);
    write_object_end(writer);
  }
  write_array_end(writer);
  write_counted(writer, "unfinished", "unfinishedExamples", unfinished);
  write_counted(writer, "stuck", "stuckExamples", stuck);
  write_number(writer, "warned", (double)warned->count);
  write_warnings(writer, playtest);

  write_array(writer, "examples");
  for (const Group *group = groups; group <= warned; group++) {
    bool is_new = group->count > 0;
    for (const Group *earlier = groups; earlier < group; earlier++)
      is_new &= !earlier->count || earlier->examples[0] != group->examples[0];
    if (is_new) write_number(writer, NULL, (double)group->examples[0]);
  }
  write_array_end(writer);
  free(groups);
}

/* Spreads */

typedef struct {
  double number;
  const char *text;
  int64_t seed;
} Sample;

typedef Array(Sample) Samples;

static int compare_samples(const void *a, const void *b) {
  const Sample *first = a, *second = b;
  int order = first->text ? strcmp(first->text, second->text) : 0;
  if (!order) order = (first->number > second->number) - (first->number < second->number);
  return order ? order : (first->seed > second->seed) - (first->seed < second->seed);
}

static double quantile(const Samples *samples, double share) {
  double place = share * (double)(samples->count - 1);
  double below = samples->items[(size_t)place].number;
  return below + (samples->items[(size_t)ceil(place)].number - below) * (place - floor(place));
}

static void write_spread(JsonWriter *writer, Samples *samples) {
  if (!samples->count) return;
  qsort(samples->items, samples->count, sizeof(Sample), compare_samples);
  double sum = 0, squares = 0, count = (double)samples->count;
  array_each (sample, samples) sum += sample->number;
  double mean = sum / count;
  array_each (sample, samples) squares += (sample->number - mean) * (sample->number - mean);
  write_number(writer, "mean", rounded(mean));
  write_number(writer, "deviation", count > 1 ? rounded(sqrt(squares / (count - 1))) : 0);
  write_number(writer, "min", samples->items[0].number);
  write_number(writer, "p10", rounded(quantile(samples, 0.1)));
  write_number(writer, "median", rounded(quantile(samples, 0.5)));
  write_number(writer, "p90", rounded(quantile(samples, 0.9)));
  write_number(writer, "max", array_last(samples).number);
  write_number(writer, "minSeed", (double)samples->items[0].seed);
  write_number(writer, "maxSeed", (double)array_last(samples).seed);
}

static int compare_counts(const void *a, const void *b) {
  const Sample *first = a, *second = b;
  if (first->number != second->number) return first->number > second->number ? -1 : 1;
  return strcmp(first->text, second->text);
}

/* The commonest first. Each distinct sample's `number` is its count. */
static void write_commonest(JsonWriter *writer, Samples *texts) {
  if (!texts->count) return;
  qsort(texts->items, texts->count, sizeof(Sample), compare_samples);
  size_t distinct = 0;
  array_each (sample, texts) {
    if (!distinct || strcmp(texts->items[distinct - 1].text, sample->text) != 0)
      texts->items[distinct++] = *sample;
    texts->items[distinct - 1].number++;
  }
  qsort(texts->items, distinct, sizeof(Sample), compare_counts);
  write_number(writer, "distinct", (double)distinct);
  write_array(writer, "commonest");
  for (size_t i = 0; i < MIN(distinct, COMMONEST_VALUES) && writer->out->length < ROOM_FOR_VALUES;
       i++) {
    write_object(writer, NULL);
    write_string(writer, "value", texts->items[i].text);
    write_number(writer, "games", texts->items[i].number);
    write_number(writer, "example", (double)texts->items[i].seed);
    write_object_end(writer);
  }
  write_array_end(writer);
}

static void write_reading(JsonWriter *writer, const Playtest *playtest, size_t index) {
  const json_t *readings = json_object_get(playtest->plan, "measure");
  Samples numbers = {0}, texts = {0};
  for (size_t i = 0; i < playtest->games.count; i++) {
    const Measure *taken = &playtest->measures.items[i * json_array_size(readings) + index];
    int64_t seed = playtest->games.items[i].seed;
    if (taken->text)
      array_push(&texts, (Sample){.text = taken->text, .seed = seed});
    else if (!isnan(taken->number))
      array_push(&numbers, (Sample){.number = taken->number, .seed = seed});
  }
  write_object(writer, NULL);
  write_json_truncated(writer, "reading", json_array_get(readings, index), LONGEST_ECHO);
  write_number(writer, "missing", (double)(playtest->games.count - numbers.count - texts.count));
  write_spread(writer, &numbers);
  write_commonest(writer, &texts);
  write_object_end(writer);
  array_free(&numbers);
  array_free(&texts);
}

static void write_why_stuck(JsonWriter *writer, const Playtest *playtest) {
  Samples reasons = {0};
  array_each (game, &playtest->games)
    if (game->why_stuck)
      array_push(&reasons, (Sample){.text = game->why_stuck, .seed = game->seed});
  if (!reasons.count) return;
  write_object(writer, "whyStuck");
  write_commonest(writer, &reasons);
  write_object_end(writer);
  array_free(&reasons);
}

static void write_length(JsonWriter *writer, const Playtest *playtest) {
  Samples frames = {0};
  array_each (game, &playtest->games)
    array_push(&frames, (Sample){.number = game->frames, .seed = game->seed});
  write_object(writer, "length");
  write_string(writer, "unit", "frames");
  write_spread(writer, &frames);
  write_object_end(writer);
  array_free(&frames);
}

static void write_moves(JsonWriter *writer, const Playtest *playtest) {
  Samples moves = {0};
  const char *move;
  json_t *counts;
  json_object_foreach (playtest->moves, move, counts) {
    array_push(&moves, (Sample){.text = move});
    for (size_t i = 0; i < json_array_size(counts); i++)
      array_last(&moves).number += json_number_value(json_array_get(counts, i));
  }
  if (moves.count) qsort(moves.items, moves.count, sizeof(Sample), compare_counts);
  size_t shown = 0;
  write_array(writer, "moves");
  for (; shown < MIN(moves.count, MOVES_SHOWN) && writer->out->length < ROOM_FOR_MOVES; shown++) {
    const Sample *counted = &moves.items[shown];
    counts = json_object_get(playtest->moves, counted->text);
    write_object(writer, NULL);
    write_string(writer, "move", counted->text);
    write_number(writer, "games", counted->number);
    write_array(writer, "shares");
    for (size_t i = 1; i < json_array_size(counts); i++)
      write_number(writer, NULL,
                   rounded(json_number_value(json_array_get(counts, i)) / counted->number));
    write_array_end(writer);
    write_object_end(writer);
  }
  write_array_end(writer);
  if (shown < moves.count) write_number(writer, "movesLeftOut", (double)(moves.count - shown));
  array_free(&moves);
}

static void write_results(JsonWriter *writer, const Playtest *playtest) {
  write_outcomes(writer, playtest);
  write_why_stuck(writer, playtest);
  write_length(writer, playtest);
  write_array(writer, "readings");
  for (size_t i = 0; i < playtest_plan_count(playtest, "measure"); i++)
    write_reading(writer, playtest, i);
  write_array_end(writer);
}

/* The games of one variant, in a playtest that borrows all else. */
static void write_variant(JsonWriter *writer, const Playtest *playtest, size_t variant) {
  const json_t *vary = json_object_get(playtest->plan, "vary");
  size_t readings = playtest_plan_count(playtest, "measure");
  Playtest own = {playtest->plan, .dead_ends = playtest->dead_ends};
  for (size_t i = variant; i < playtest->games.count; i += variants_count(vary)) {
    array_push(&own.games, playtest->games.items[i]);
    for (size_t j = 0; j < readings; j++)
      array_push(&own.measures, playtest->measures.items[i * readings + j]);
  }
  write_object(writer, NULL);
  write_array(writer, "values");
  for (size_t i = 0; i < json_array_size(vary); i++)
    write_json_truncated(writer, NULL, variant_value(vary, variant, i), LONGEST_ECHO);
  write_array_end(writer);
  write_results(writer, &own);
  write_object_end(writer);
  array_free(&own.games);
  array_free(&own.measures);
}

static void write_never(JsonWriter *writer, const Playtest *playtest) {
  size_t left_out = 0, room = MAX(ROOM_FOR_NEVER, writer->out->length + ROOM_FOR_NEVER / 10);
  const char *key;
  json_t *part;
  write_array(writer, "never");
  json_object_foreach (playtest->never, key, part) {
    if (writer->out->length < room)
      write_json(writer, NULL, part);
    else
      left_out++;
  }
  write_array_end(writer);
  if (left_out) write_number(writer, "neverLeftOut", (double)left_out);
}

void playtest_write_report(JsonWriter *writer, const Playtest *playtest) {
  static const char *const echoed[] = {"seed", "bot", "bots", "think", "maxSeconds", "fps"};
  size_t variants = playtest_variants(playtest), seeds = playtest->games.count / variants;
  write_json(writer, "scene", json_object_get(playtest->plan, "scene"));
  write_number(writer, "games", (double)seeds);
  for (size_t i = 0; i < COUNT_OF(echoed); i++)
    if (json_object_get(playtest->plan, echoed[i]))
      write_json(writer, echoed[i], json_object_get(playtest->plan, echoed[i]));
  if (playtest->games_left_out) write_string(writer, "stopped", "budget");
  if (playtest->peeks) write_boolean(writer, "peeks", true);
  if (playtest_plan_count(playtest, "vary")) {
    write_array(writer, "variants");
    for (size_t i = 0; i < variants; i++) write_variant(writer, playtest, i);
    write_array_end(writer);
    differences_write(writer, playtest);
  } else {
    write_results(writer, playtest);
    write_moves(writer, playtest);
  }
  if (playtest->never) write_never(writer, playtest);
}
