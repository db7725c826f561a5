#include "run/search/answer_json.h"
#include "engine/world/gaps.h"

enum { MOST_EXAMPLES = 5, MOST_ACTS = 5000, MOST_NEAREST_ACTS = 300, MOST_BEST = 300 };

static const char *result_name(SolvedResult result) {
  static const char *const names[SOLVED_KINDS] = {"reached", "unreachable", "found",  "none",
                                                  "win",     "draw",        "unknown"};
  return names[result];
}

static void write_sentence(JsonWriter *writer, const char *format, ...) PRINTF_LIKE(2);

static void write_sentence(JsonWriter *writer, const char *format, ...) {
  char sentence[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(sentence, format);
  write_string(writer, NULL, sentence);
}

static void write_moves_tried(JsonWriter *writer, const Question *question, const Answer *answer) {
  if (answer->met & MET_WALKS)
    write_sentence(writer,
                   "The player only walks straight to things that react, one after another, "
                   "and its place counts to half a unit. `every` searches its keys instead.");
  if (answer->met & MET_REAL_TIME)
    write_sentence(writer,
                   "Inputs change only every %d frame%s, are among those that game_moves lists "
                   "then, and include at most %d buttons. A smaller `every` tries finer timing.",
                   answer->every, answer->every == 1 ? "" : "s", MOST_BUTTONS_HELD);
  if ((answer->met & ~(uint32_t)ALL_GAPS) != MET_REAL_TIME)
    write_sentence(writer,
                   "The moves are those of game_moves, made one at a time while the game "
                   "is idle, %s.",
                   question->ask == ASK_BEST_PLAY ? "and a team that has one makes it at once"
                                                  : "and waiting");
  if (answer->met & MET_WANDERERS)
    write_sentence(writer, "Entities that only wander are left out of positions, so it is never "
                           "tried whether they would stand in the way at another time.");
}

/* `seed` is NULL where there are many. */
static void write_assumes(JsonWriter *writer, const Question *question, const Answer *answer,
                          const int64_t *seed) {
  write_array(writer, "assumes");
  if (seed)
    write_sentence(writer, "Chance falls as with the seed %lld, and is known beforehand.",
                   (long long)*seed);
  else
    write_sentence(writer, "With each seed, how chance will fall is known beforehand.");
  write_sentence(writer, "Any hidden cards or other secrets are known.");
  write_moves_tried(writer, question, answer);
  if (question->by.count)
    write_sentence(writer, "Games with the same readings `by` have the same future.");
  if (question->ask == ASK_BEST_PLAY)
    write_sentence(writer, "A game that never ends, or has no moves left, is a draw.");
  write_array_end(writer);
}

static void write_warning(JsonWriter *writer, const Answer *answer) {
  if (!answer->warning) return;
  write_array(writer, "warnings");
  write_sentence(writer, "A script was stopped in some positions: %.800s", answer->warning);
  write_array_end(writer);
}

static void write_way(JsonWriter *writer, const Way *way, size_t most_acts) {
  write_number(writer, "moves", way->moves);
  write_number(writer, "frames", way->frames);
  if (json_array_size(way->acts) > most_acts)
    write_number(writer, "actsLeftOut", (double)json_array_size(way->acts));
  else
    write_json(writer, "acts", way->acts);
}

static void write_limit(JsonWriter *writer, const Answer *answer) {
  static const char *const limits[] = {[SEARCH_AT_MOST_POSITIONS] = "maxPositions",
                                       [SEARCH_OUT_OF_MEMORY] = "memory",
                                       [SEARCH_OUT_OF_TIME] = "budgetSeconds",
                                       [SEARCH_MET_STRANGER] = NULL};
  if (limits[answer->stopped]) write_string(writer, "limit", limits[answer->stopped]);
}

static const char *advice_on(const Answer *answer) {
  if (answer->met & GAP_UNLISTED)
    return "A script reads the pointer, or an input that no script has in its `inputs`, and the "
           "search has no move for that. List the inputs there, as inputs = { \"Jump\" }, or the "
           "moves in `hooks.moves`. For a game of action give `every` too.";
  if (answer->stopped == SEARCH_COMPLETE)
    return "It depends on who moves where both teams may. Give each move its `team`, and name "
           "both teams as winners.";
  if (answer->met & MET_REAL_TIME)
    return "Not every position was seen. A larger `every`, or `by` with the readings that matter, "
           "makes them fewer.";
  if (answer->met & MET_WAITING)
    return "Not every position was seen. The game changes while nobody moves, as with a clock; "
           "`by` with the readings that matter makes positions fewer.";
  return "Not every position was seen. `by` with the readings that matter makes them fewer, as "
         "where a script counts moves.";
}

void answer_write(JsonWriter *writer, const Question *question, const Answer *answer, int64_t seed,
                  size_t most_acts) {
  write_string(writer, "result", result_name(answer->result));
  write_number(writer, "positions", (double)answer->positions);
  write_boolean(writer, "complete", answer->is_complete);
  if (answer->result == SOLVED_REACHED || answer->result == SOLVED_FOUND) {
    write_boolean(writer, "isShortest", answer->is_shortest);
    write_way(writer, &answer->way, MIN(most_acts, MOST_ACTS));
  }
  if (answer->winner) write_string(writer, "winner", answer->winner);
  if (answer->best) {
    write_array(writer, "best");
    for (size_t i = 0; i < MIN(json_array_size(answer->best), MOST_BEST); i++)
      write_json(writer, NULL, json_array_get(answer->best, i));
    write_array_end(writer);
  }
  write_limit(writer, answer);
  if (answer->result == SOLVED_UNKNOWN) write_string(writer, "why", advice_on(answer));
  if (answer->result == SOLVED_UNKNOWN && answer->way.acts) {
    write_object(writer, "nearest");
    if (answer->way.value) write_json(writer, "value", answer->way.value);
    write_way(writer, &answer->way, MIN(most_acts, MOST_NEAREST_ACTS));
    write_object_end(writer);
  }
  if (answer->result != SOLVED_REACHED && answer->result != SOLVED_UNKNOWN)
    write_assumes(writer, question, answer, &seed);
  write_warning(writer, answer);
}

/* Many seeds */

void tally_add(Tally *tally, const Answer *answer, int64_t seed) {
  if (!tally->seeds++) {
    tally->examples = json_object();
    tally->winners = json_object();
    tally->fewest_moves = UINT32_MAX;
  }
  const char *name = result_name(answer->result);
  if (!tally->counts[answer->result]++) json_object_set_new(tally->examples, name, json_array());
  if (tally->counts[answer->result] <= MOST_EXAMPLES)
    json_array_append_new(json_object_get(tally->examples, name), json_integer(seed));
  if (answer->winner) {
    json_int_t wins = json_integer_value(json_object_get(tally->winners, answer->winner));
    json_object_set_new(tally->winners, answer->winner, json_integer(wins + 1));
  }
  if (answer->result == SOLVED_REACHED || answer->result == SOLVED_FOUND) {
    tally->fewest_moves = MIN(tally->fewest_moves, answer->way.moves);
    tally->most_moves = MAX(tally->most_moves, answer->way.moves);
  }
  tally->positions += answer->positions;
  tally->incomplete += !answer->is_complete;
  Answer *facts = &tally->facts;
  facts->met |= answer->met;
  facts->every = answer->every;
  if (answer->result == SOLVED_UNKNOWN) facts->stopped = answer->stopped;
  if (answer->warning && !facts->warning) facts->warning = memory_copy_string(answer->warning);
}

void tally_write(JsonWriter *writer, const Question *question, const Tally *tally, size_t asked) {
  size_t untried = asked - tally->seeds;
  write_number(writer, "seeds", (double)asked);
  write_object(writer, "counts");
  SolvedResult first = (SolvedResult)(2 * question->ask);
  for (SolvedResult result = first; result < first + 2; result++)
    write_number(writer, result_name(result), (double)tally->counts[result]);
  write_number(writer, "unknown", (double)(tally->counts[SOLVED_UNKNOWN] + untried));
  write_object_end(writer);
  write_json(writer, "examples", tally->examples);
  if (json_object_size(tally->winners)) write_json(writer, "winners", tally->winners);
  if (tally->fewest_moves <= tally->most_moves) {
    write_number(writer, "fewestMoves", tally->fewest_moves);
    write_number(writer, "mostMoves", tally->most_moves);
  }
  write_number(writer, "positions", (double)tally->positions);
  write_boolean(writer, "complete", !tally->incomplete && !untried);
  write_limit(writer, untried ? &(Answer){.stopped = SEARCH_OUT_OF_TIME} : &tally->facts);
  write_assumes(writer, question, &tally->facts, NULL);
  write_warning(writer, &tally->facts);
}

void tally_free(Tally *tally) {
  json_decref(tally->examples);
  json_decref(tally->winners);
  answer_free(&tally->facts);
}
