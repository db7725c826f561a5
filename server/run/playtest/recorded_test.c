#include "run/playtest/recorded_test.h"

#include "run/goals.h"
#include "run/headroom.h"
#include "run/schedule.h"
#include "run/stable_name.h"

enum { MOST_WARNINGS = 4 };

static const char *const start_keys[] = {"scene",     "seed",      "fps",   "flags",
                                         "variables", "warpState", "seats", "bots"};

json_t *recorded_test_start(const json_t *test) {
  json_t *start = json_object();
  for (size_t i = 0; i < COUNT_OF(start_keys); i++)
    if (json_object_get(test, start_keys[i]))
      json_object_set(start, start_keys[i], json_object_get(test, start_keys[i]));
  bots_retire(start);
  return start;
}

static int32_t integer_at(const json_t *object, const char *key, int32_t otherwise) {
  const json_t *value = json_object_get(object, key);
  return value ? (int32_t)json_integer_value(value) : otherwise;
}

/* Recording */

/* An entity that has gone by the expectation's frame is named as it was at the start. */
static bool make_stable(Run *run, int32_t frame, json_t *condition, Error *error) {
  Goal goal;
  playhead_seek(&run->head, &run->recording, MIN(frame, run->recording.last_frame));
  bool is_valid = goal_parse(run->head.game->world, condition, "frame", &goal, error);
  const json_t *entity = json_object_get(condition, "entity");
  if (!is_valid || (entity && !lookup_entity_json(run->head.game->world, entity, NULL).slot)) {
    playhead_restore(&run->head, &run->recording, 0);
    if (!is_valid && !goal_parse(run->head.game->world, condition, "frame", &goal, NULL))
      return false;
  }
  if (!json_object_get(condition, "scene")) stable_names_make(run->head.game->world, condition);
  return true;
}

static void write_line(JsonWriter *writer, const char *key, int32_t frame, json_t *members) {
  write_object(writer, NULL);
  write_on_one_line(writer);
  if (key) write_number(writer, key, frame);
  const char *name;
  json_t *value;
  json_object_foreach (members, name, value) write_json(writer, name, value);
  write_object_end(writer);
  json_decref(members);
}

static bool write_expectations(JsonWriter *writer, Run *run, const json_t *expect, Error *error) {
  write_array(writer, "expect");
  for (size_t i = 0; i < json_array_size(expect); i++) {
    json_t *condition = json_deep_copy(json_array_get(expect, i));
    bool is_valid = make_stable(run, integer_at(condition, "frame", run->frame), condition, error);
    write_line(writer, NULL, 0, condition);
    if (!is_valid) return error_within(error, "expect[%zu]: ", i);
  }
  write_array_end(writer);
  return true;
}

/* An act that named nothing did nothing, and in a test it would be a failure. */
static void write_acts(JsonWriter *writer, Run *run, size_t end) {
  const Log *log = &run->recording.log;
  Array(Outcome) outcomes = {0};
  write_array(writer, "acts");
  for (size_t first = 0; first < end;) {
    int32_t frame = log->entries.items[first].frame;
    size_t count = log_skip(log, first, frame, LOG_ACT) - first;
    if (count) {
      playhead_seek(&run->head, &run->recording, frame - 1);
      playhead_step(&run->head, &run->recording, array_reserve(&outcomes, count));
      while (playhead_edit(&run->head, &run->recording)) continue;
    }
    for (size_t i = 0; i < count; i++)
      if (!outcomes.items[i].named_nothing)
        write_line(writer, "at", frame - 1, log_parse(log, first + i));
    first += MAX(count, 1);
  }
  write_array_end(writer);
  array_free(&outcomes);
}

static void write_edits(JsonWriter *writer, const Log *log, size_t end) {
  bool has_edits = false;
  for (size_t i = 0; i < end; i++) {
    if (log->entries.items[i].kind != LOG_EDIT) continue;
    if (!has_edits) write_array(writer, "edits");
    has_edits = true;
    write_line(writer, "frame", log->entries.items[i].frame,
               json_pack("{so}", "ops", log_parse(log, i)));
  }
  if (has_edits) write_array_end(writer);
}

bool recorded_test_write(Buffer *file, Run *run, const json_t *expect, Error *error) {
  JsonWriter writer = {.out = file, .pretty = true};
  write_object(&writer, NULL);
  write_number(&writer, "format", TEST_FORMAT);
  json_t *start = recorded_test_start(run->recording.start), *value;
  const char *key;
  json_object_foreach (start, key, value) write_json(&writer, key, value);
  json_decref(start);
  write_number(&writer, "frames", run->frame);

  int32_t last = run->frame;
  for (size_t i = 0; i < json_array_size(expect); i++)
    last = MAX(last, integer_at(json_array_get(expect, i), "frame", 0));
  size_t end = log_find(&run->recording.log, last + 1, LOG_ACT);
  write_acts(&writer, run, end);
  write_edits(&writer, &run->recording.log, end);
  if (!write_expectations(&writer, run, expect, error)) return false;
  write_object_end(&writer);
  buffer_add_char(file, '\n');
  return true;
}

/* Playing */

typedef struct {
  const json_t *json;
  int32_t frame; /* INT32_MAX for the test's end, where that is not known beforehand */
  size_t index;
} Expectation;

typedef struct {
  Run *run;
  Schedule schedule;
  Array(Expectation) expectations; /* by frame */
  size_t checked;
  Goals at_start; /* each expectation as it reads at frame 0; zero where it names nothing yet */
  json_t *failures, *warnings;
  Map warned;          /* the sentences of the game's warnings so far */
  bool is_checking;    /* past its last expectation, only a stopped script fails it */
  bool expects_a_stop; /* it reads Script.isStopped, so a script may be meant to fail */
} TestPlayer;

static int compare_expectations(const void *a, const void *b) {
  const Expectation *first = a, *second = b;
  if (first->frame != second->frame) return first->frame < second->frame ? -1 : 1;
  return first->index < second->index ? -1 : 1;
}

static json_t *text_json(Buffer *text) {
  Buffer quoted = {0}; /* the writer mends a character that was cut in two */
  write_chars(&(JsonWriter){.out = &quoted}, NULL, text->bytes, text->length);
  json_t *json = json_loadb(quoted.bytes, quoted.length, JSON_DECODE_ANY, NULL);
  buffer_free(&quoted);
  buffer_free(text);
  return json;
}

static json_t *failure(int32_t frame, json_t *expected, json_t *got, Buffer *text) {
  return json_pack("{si so? so? so}", "frame", frame, "expected", expected, "got", got, "text",
                   text_json(text));
}

static json_t *string_json(const char *string) {
  Buffer text = {0};
  buffer_add_string(&text, string);
  return text_json(&text);
}

json_t *recorded_test_broken(const Error *error) {
  Buffer text = {0};
  buffer_format(&text, "It can't be played: %s", error->message);
  return json_pack("[o]", failure(0, json_string("a test that can be played"),
                                  string_json(error->message), &text));
}

static void print_json(Buffer *out, const json_t *json) {
  write_json(&(JsonWriter){.out = out}, NULL, json);
}

static json_t *read_as_json(World *world, const Reading *reading) {
  Buffer text = {0};
  value_write(&(JsonWriter){.out = &text}, NULL, world, reading_get(world, reading));
  json_t *json =
      json_loadb(text.bytes, text.length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
  buffer_free(&text);
  return json;
}

/* Tells of the first act that the rules turned down, which is often where a test went astray. */
static void add_refusal(Buffer *text, const TestPlayer *player) {
  array_each (act, &player->schedule.acts) {
    if (!act->frame || act->outcome.taken) continue;
    buffer_format(text, " The act in frame %d was refused: %s", act->frame,
                  text_chars(player->run->head.game->texts, act->outcome.reason));
    return;
  }
}

/* `problem` says why it can't be read, or is NULL. */
static void fail_expectation(TestPlayer *player, const json_t *json, const Goal *goal,
                             const char *problem) {
  json_t *message = json_object_get(json, "message");
  json_t *expected = message ? message : json_object_get(json, "value");
  if (!expected && json_object_get(json, "lua")) expected = json_true();
  json_t *got = problem || message
                    ? NULL
                    : read_as_json(player->run->head.game->world, &goal->condition.reading);
  Buffer text = {0};
  buffer_add_string(&text, "Expected ");
  print_json(&text, json);
  if (problem) {
    buffer_format(&text, ", but it can't be read: %s", problem);
  } else if (message) {
    buffer_add_string(&text, ", but it had not been sent.");
  } else {
    buffer_add_string(&text, ", but got ");
    print_json(&text, got);
    buffer_add_char(&text, '.');
  }
  add_refusal(&text, player);
  json_t *entry = failure(player->run->frame, json_deep_copy(expected), got, &text);
  json_object_set_new(entry, "condition", json_deep_copy(json));
  json_array_append_new(player->failures, entry);
}

static void warn(TestPlayer *player, const char *sentence) {
  if (json_array_size(player->warnings) >= MOST_WARNINGS) return;
  Buffer text = {0};
  buffer_format(&text, "Frame %d: %.400s", player->run->frame, sentence);
  json_array_append_new(player->warnings, text_json(&text));
}

/* It is read against the game as it is then, so that it may name what has been made since. The
 * reading from the start stands in for an entity that has gone. */
static void check(TestPlayer *player, const Expectation *expectation) {
  World *world = player->run->head.game->world;
  const Goal *at_start = &player->at_start.items[expectation->index];
  const Condition *first = &at_start->condition;
  bool was_readable = first->message || first->reading.key;
  Goal now;
  Error error;
  const Goal *goal = at_start;
  if (!was_readable || !(first->message || first->comparison == COMPARE_CHANGED)) {
    if (goal_parse(world, expectation->json, "frame", &now, &error))
      goal = &now;
    else if (!was_readable || error.code != ERROR_NOT_FOUND)
      goal = NULL;
  }
  if (!goal || !goal_is_met(world, goal))
    fail_expectation(player, expectation->json, goal, goal ? NULL : error.message);
  if (goal && !reading_check_path(world, &goal->condition.reading, &error))
    warn(player, error.message);
}

static void check_up_to(TestPlayer *player, int32_t frame) {
  while (player->checked < player->expectations.count &&
         player->expectations.items[player->checked].frame <= frame)
    check(player, &player->expectations.items[player->checked++]);
}

static void check_acts(TestPlayer *player) {
  array_each (entry, &player->schedule.in_frame) {
    if (!(*entry)->outcome.named_nothing) continue;
    const char *reason = text_chars(player->run->head.game->texts, (*entry)->outcome.reason);
    Buffer text = {0};
    buffer_add_string(&text, "The act ");
    print_json(&text, (*entry)->json);
    buffer_format(&text, " can't be performed: %s", reason);
    json_array_append_new(
        player->failures,
        failure(player->run->frame, json_deep_copy((*entry)->json), string_json(reason), &text));
  }
}

static void hear_warning(TestPlayer *player, const RecordedEvent *event) {
  const Texts *texts = player->run->head.game->texts;
  const char *code = text_chars(texts, event->name), *sentence = text_chars(texts, event->sentence);
  const char *expected = NULL;
  if (strcmp(code, EDIT_FAILED) == 0 && player->is_checking)
    expected = "the edit to be made";
  else if (warning_stops_script(code) && !player->expects_a_stop)
    expected = "every script to run";
  if (map_get(&player->warned, event->sentence + 1)) return;
  map_set(&player->warned, event->sentence + 1, 1);
  if (!expected) {
    warn(player, sentence);
    return;
  }
  Buffer text = {0};
  buffer_add_string(&text, sentence);
  json_array_append_new(player->failures, failure(player->run->frame, json_string(expected),
                                                  string_json(sentence), &text));
}

static void hear_frame(TestPlayer *player) {
  const Run *run = player->run;
  goals_hear_events(&player->at_start, run->head.game->texts, &run->latest.events);
  array_each (event, &run->latest.events)
    if (event->type == EVENT_WARNING) hear_warning(player, event);
}

static bool prepare(TestPlayer *player, const json_t *test, Error *error) {
  Run *run = player->run;
  const json_t *edits = json_object_get(test, "edits"), *expect = json_object_get(test, "expect");
  for (size_t i = 0; i < json_array_size(edits); i++) {
    const json_t *edit = json_array_get(edits, i);
    if (integer_at(edit, "frame", 0) < run->replay.last_frame)
      return error_set(error, ERROR_INVALID_ARGUMENT, "Put `edits` in the order of their frames.");
    run->replay.last_frame = integer_at(edit, "frame", 0);
    log_add(&run->replay.log, run->replay.last_frame, LOG_EDIT, json_object_get(edit, "ops"));
  }
  if (!schedule_read(&player->schedule, json_object_get(test, "acts"), 0, error) ||
      !run_begin(run, error))
    return false;
  for (size_t i = 0; i < json_array_size(expect); i++) {
    const json_t *json = json_array_get(expect, i);
    int32_t frame = integer_at(json, "frame", integer_at(test, "frames", INT32_MAX));
    array_push(&player->expectations, (Expectation){json, frame, i});
    const char *field = json_string_value(json_object_get(json, "field"));
    player->expects_a_stop |= field && strcasestr(field, "isStopped");
    Goal goal;
    if (!goal_parse(run->head.game->world, json, "frame", &goal, NULL)) goal = (Goal){0};
    array_push(&player->at_start, goal);
  }
  if (player->expectations.count)
    qsort(player->expectations.items, player->expectations.count, sizeof(Expectation),
          compare_expectations);
  return true;
}

/* Without `frames`, a test ends once its acts and edits are done and only the end is expected. */
static bool is_at_its_end(const TestPlayer *player) {
  const Run *run = player->run;
  return player->expectations.items[player->checked].frame == INT32_MAX &&
         run->frame >= run->replay.last_frame &&
         schedule_is_over(&player->schedule, run->head.game);
}

static void free_player(TestPlayer *player) {
  schedule_free(&player->schedule);
  array_free(&player->expectations);
  array_free(&player->at_start);
  map_free(&player->warned);
}

static bool has_more_to_perform(const TestPlayer *player, int32_t frames) {
  const Run *run = player->run;
  if (frames >= 0) return run->frame < frames;
  array_each (expectation, &player->expectations)
    if (expectation->frame != INT32_MAX && expectation->frame > run->frame) return true;
  return run->frame < run->replay.last_frame ||
         !schedule_is_over(&player->schedule, run->head.game);
}

bool recorded_test_perform(const json_t *test, Run *run, Progress progress, Error *error) {
  TestPlayer player = {.run = run};
  int32_t frames = integer_at(test, "frames", -1);
  uint64_t checked_at = 0;
  run_keep_history(run, false);
  bool ok = prepare(&player, test, error);
  while (ok && has_more_to_perform(&player, frames) &&
         progress_report(progress, run->frame, MAX(frames, 0))) {
    schedule_give(&player.schedule, run);
    schedule_note(&player.schedule, run_step(run));
    ok = headroom_check_often(run->head.game, &checked_at, error);
  }
  free_player(&player);
  return ok;
}

json_t *recorded_test_play(const json_t *test, Run *run, json_t *warnings, Progress progress) {
  TestPlayer player = {.run = run, .warnings = warnings, .is_checking = true};
  Error error;
  run_keep_history(run, false);
  bool is_ready = prepare(&player, test, &error);
  player.failures = is_ready ? json_array() : recorded_test_broken(&error);
  uint64_t checked_at = 0;
  while (is_ready && progress_report(progress, run->frame, integer_at(test, "frames", 0))) {
    hear_frame(&player);
    check_up_to(&player, run->frame);
    if (player.checked < player.expectations.count && is_at_its_end(&player))
      check_up_to(&player, INT32_MAX);
    player.is_checking = player.checked < player.expectations.count;
    if (json_array_size(player.failures) ||
        (!player.is_checking && run->frame >= integer_at(test, "frames", 0)))
      break;
    if (!headroom_check_often(run->head.game, &checked_at, &error)) {
      json_decref(player.failures);
      player.failures = recorded_test_broken(&error);
      break;
    }
    schedule_give(&player.schedule, run);
    schedule_note(&player.schedule, run_step(run));
    if (player.is_checking) check_acts(&player);
    if (!json_array_size(player.failures)) continue;
    hear_frame(&player); /* which may tell why the act named nothing */
    break;
  }
  run_keep_history(run, true);
  free_player(&player);
  return player.failures;
}
