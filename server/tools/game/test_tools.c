/* test_save and test_run */
#include "tools/game/test_tools.h"

#include "base/spelling.h"
#include "engine/format/json_file.h"
#include "host/run_host.h"
#include "host/target.h"
#include "project/file_versions.h"
#include "project/project.h"
#include "run/playtest/recorded_test.h"
#include "run/reply_format.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"
#include "tools/page.h"

#define TEST_FOLDER "Tests"
#define TEST_ENDING ".test.json"

enum { MOST_RUNS_KEPT = 16, LONGEST_VALUE = 1000, MOST_WARNINGS = 10 };

typedef struct {
  const char *name;
  Buffer file;
  json_t *json; /* NULL where the file does not parse */
  json_t *failures, *warnings;
  double seconds;
  Run *run;           /* where it failed, to look into */
  const char *handle; /* of that run, once clients have it */
} Test;

typedef struct {
  Array(Test) tests;
  const Engine *engine;
  Content *content;
  Run *recorded; /* test_save's copy */
  char path[PATH_SIZE];
  CallStep *after_performing;
} Suite;

static void free_suite(Call *call, void *state) {
  Suite *suite = state;
  array_each (test, &suite->tests) {
    buffer_free(&test->file);
    json_decref(test->json);
    json_decref(test->failures);
    json_decref(test->warnings);
    if (test->run) run_destroy(test->run);
  }
  array_free(&suite->tests);
}

static Suite *create_suite(Call *call) {
  Project *project = call->workspace->project;
  Content *content = call_open_content(call);
  if (!content) return NULL;
  Suite *suite = arena_new(&call->arena, Suite, 1);
  *suite = (Suite){.engine = project->engine, .content = call_hold_content(call, content)};
  call_at_end(call, free_suite, suite);
  return suite;
}

/* "boss", "boss.test.json" and "Tests/boss.test.json" are one test. */
static const char *plain_name(Call *call, const char *name) {
  if (strncmp(name, TEST_FOLDER "/", sizeof TEST_FOLDER) == 0) name += sizeof TEST_FOLDER;
  size_t ending = path_ends_with(name, TEST_ENDING) ? strlen(TEST_ENDING) : 0;
  return arena_copy(&call->arena, name, strlen(name) - ending);
}

/* Playing */

static json_t *parse_test(Call *call, const Test *test, Error *error) {
  const char *path = arena_format(&call->arena, TEST_FOLDER "/%s" TEST_ENDING, test->name);
  json_t *json = json_file_parse(path, &test->file, error);
  if (json_number_value(json_object_get(json, "format")) > TEST_FORMAT)
    error_fill(error, ERROR_REFUSED, "%s has a newer format than this Diorama's, %d.", path,
               TEST_FORMAT);
  else if (json && arguments_check(json, parameters_test, path, error))
    return json;
  json_decref(json);
  return NULL;
}

static void play_test(Call *call, const Suite *suite, Test *test, Progress progress) {
  Error error;
  json_t *json = test->json = parse_test(call, test, &error);
  if (!json) {
    test->failures = recorded_test_broken(&error);
    return;
  }
  json_t *start = recorded_test_start(json);
  Run *run = run_create(suite->engine, suite->content, start);
  test->warnings = json_array();
  test->failures = recorded_test_play(json, run, test->warnings, progress);
  if (json_array_size(test->failures) && run->head.game)
    test->run = run;
  else
    run_destroy(run);
  json_decref(start);
}

/* An expectation about a misspelt name may hold for ever, as "flags.HasKye" is false does. One that
 * a test has seen come true is beyond doubt. */
static void check_names(Call *call, const Suite *suite, Test *test) {
  if (!test->json) return;
  json_t *expect = call_keep(call, json_incref(json_object_get(test->json, "expect")));
  json_object_del(test->json, "expect");
  Buffer rest = {0};
  write_json(&(JsonWriter){.out = &rest}, NULL, test->json);
  NameWarnings warnings = {call, suite->content, .given = buffer_string(&rest)};
  for (size_t i = 0; i < json_array_size(expect); i++) {
    json_t *condition = json_array_get(expect, i);
    bool is_positive =
        json_object_get(condition, "message") ||
        (json_is_true(json_object_get(condition, "value")) && !json_object_get(condition, "op"));
    if (json_array_size(test->failures) || !is_positive)
      name_warnings_check(&warnings, call_item_name(call, "expect", i), condition);
  }
  json_array_extend(test->warnings, warnings.sentences);
  buffer_free(&rest);
}

static bool is_not_cancelled(void *call, double done, double total) {
  return !call_is_cancelled(call);
}

static void play_tests(Call *call, void *state) {
  Suite *suite = state;
  size_t runs = 0;
  for (size_t i = 0; i < suite->tests.count && !call_is_cancelled(call); i++) {
    Test *test = &suite->tests.items[i];
    uint64_t began = uv_hrtime();
    if (!test->failures) play_test(call, suite, test, (Progress){is_not_cancelled, call});
    test->seconds = (double)(uv_hrtime() - began) * 1e-9;
    if (test->run && runs++ >= MOST_RUNS_KEPT) {
      run_destroy(test->run);
      test->run = NULL;
    }
    call_progress(call, (double)i + 1, (double)suite->tests.count);
  }
}

/* test_run */

/* A test's run takes the place of the one from its last failure, so that they don't pile up. */
static const char *offer_run(Call *call, Test *test) {
  RunHost *host = call->workspace->runs;
  const Runs *runs = workspace_runs(call->workspace);
  for (size_t i = runs->all.count; i--;) {
    Run *old = runs->all.items[i];
    if (old->test && !old->lent_to && strcmp(old->test, test->name) == 0) run_host_stop(host, old);
  }
  Run *run = test->run;
  if (!run || !runs_have_room(runs, NULL)) return NULL;
  test->run = NULL;
  run->test = memory_copy_string(test->name);
  call_add_run(call, run);
  return run->handle;
}

static void write_failure(JsonWriter *reply, const Test *test, size_t index) {
  write_object(reply, NULL);
  write_string(reply, "test", test->name);
  const char *key;
  json_t *value;
  json_object_foreach (json_array_get(test->failures, index), key, value)
    write_json_truncated(reply, key, value, LONGEST_VALUE);
  if (test->handle) write_string(reply, "run", test->handle);
  write_object_end(reply);
}

/* For the command line, which has no limit on a reply. */
static void write_every_test(JsonWriter *reply, const Suite *suite) {
  write_array(reply, "tests");
  array_each (test, &suite->tests) {
    write_object(reply, NULL);
    write_string(reply, "name", test->name);
    write_number(reply, "seconds", test->seconds);
    write_array(reply, "failures");
    for (size_t i = 0; i < json_array_size(test->failures); i++) write_failure(reply, test, i);
    write_array_end(reply);
    if (json_array_size(test->warnings)) write_json(reply, "warnings", test->warnings);
    write_object_end(reply);
  }
  write_array_end(reply);
}

static void write_warnings(Call *call, const Suite *suite) {
  size_t warned = 0, shown = 0;
  array_each (test, &suite->tests) warned += json_array_size(test->warnings) > 0;
  if (!warned) return;
  write_number(&call->reply, "warned", (double)warned);
  write_array(&call->reply, "warnings");
  array_each (test, &suite->tests)
    for (size_t i = 0; i < json_array_size(test->warnings) && shown < MOST_WARNINGS; i++, shown++)
      write_string(&call->reply, NULL,
                   arena_format(&call->arena, "%.100s: %s", test->name,
                                json_string_value(json_array_get(test->warnings, i))));
  write_array_end(&call->reply);
}

static bool report_tests(Call *call, void *state) {
  Suite *suite = state;
  if (call_is_cancelled(call)) return false;
  size_t failed = 0;
  array_each (test, &suite->tests) {
    failed += json_array_size(test->failures) > 0;
    test->handle = offer_run(call, test);
    check_names(call, suite, test);
  }
  write_number(&call->reply, "passed", (double)(suite->tests.count - failed));
  write_number(&call->reply, "failed", (double)failed);
  write_warnings(call, suite);
  Page page;
  page_begin(&page, call, "failures");
  array_each (test, &suite->tests)
    for (size_t i = 0; i < json_array_size(test->failures); i++)
      if (page_next(&page)) write_failure(&call->reply, test, i);
  page_end(&page);
  if (call_flag(call, "everyTest")) write_every_test(&call->reply, suite);
  return true;
}

static bool find_tests(Call *call, Suite *suite, const char *wanted) {
  const Folder *folder = &call->workspace->project->folder;
  Listing listing = {0};
  bool is_listed = folder_list(folder, TEST_FOLDER, TEST_ENDING, &listing, &call->error);
  Nearest nearest = {.wanted = wanted};
  array_each (file, &listing.files) {
    Test test = {.name = plain_name(call, file->path)};
    if (wanted) nearest_offer(&nearest, test.name);
    if (wanted && strcmp(wanted, test.name) != 0) continue;
    Error error;
    if (!folder_read(folder, file->path, &test.file, NULL, &error))
      test.failures = recorded_test_broken(&error);
    array_push(&suite->tests, test);
  }
  listing_free(&listing);
  if (!is_listed || !wanted || suite->tests.count) return is_listed;
  error_fill(&call->error, ERROR_NOT_FOUND, "There is no test \"%.100s\" in " TEST_FOLDER "/.",
             wanted);
  return nearest_explain(&nearest, &call->error);
}

bool tool_test_run(Call *call) {
  const char *name = call_string(call, "name");
  Suite *suite = create_suite(call);
  return suite && page_read_cursor(call, &(size_t){0}) &&
         find_tests(call, suite, name ? plain_name(call, name) : NULL) &&
         call_in_background(call, play_tests, report_tests, suite);
}

static void perform(Call *call, void *state) {
  Suite *suite = state;
  Test *test = suite->tests.items;
  test->json = parse_test(call, test, &call->error);
  if (!test->json) return;
  json_t *start = recorded_test_start(test->json);
  test->run = run_create(suite->engine, suite->content, start);
  json_decref(start);
  recorded_test_perform(test->json, test->run, call_as_progress(call), &call->error);
}

static bool hand_over(Call *call, void *state) {
  const Suite *suite = state;
  return !call->error.code && !call_is_cancelled(call) &&
         suite->after_performing(call, suite->tests.items->run);
}

bool call_perform_test(Call *call, const char *name, CallStep *next) {
  Suite *suite = create_suite(call);
  if (!suite || !find_tests(call, suite, plain_name(call, name))) return false;
  suite->after_performing = next;
  return call_in_background(call, perform, hand_over, suite);
}

/* test_save */

static void record_and_play(Call *call, void *state) {
  Suite *suite = state;
  Test *test = suite->tests.items;
  if (recorded_test_write(&test->file, suite->recorded, call_json(call, "expect"), &call->error))
    play_test(call, suite, test, call_as_progress(call));
}

static bool write_test(Call *call, void *state) {
  Suite *suite = state;
  Test *test = suite->tests.items;
  if (!test->failures || call_is_cancelled(call)) return false;
  check_names(call, suite, test);
  size_t warnings = json_array_size(test->warnings);
  const char *hint =
      warnings ? json_string_value(json_array_get(test->warnings, warnings - 1)) : "";
  json_t *failure = json_array_get(test->failures, 0);
  if (failure && !call_flag(call, "allowFailing"))
    return call_fail(call, ERROR_REFUSED,
                     "The test was not saved, since on the scene as it is now it fails at frame "
                     "%d. %.550s %.250s%sallowFailing saves it anyway.",
                     (int)argument_integer(failure, "frame", 0), argument_string(failure, "text"),
                     hint, warnings ? " " : "");

  const Folder *folder = &call->workspace->project->folder;
  Buffer *before = call_buffer(call);
  int64_t kept = 0;
  bool exists = folder_stamp(folder, suite->path).exists;
  bool is_written = (!exists || folder_read(folder, suite->path, before, NULL, &call->error)) &&
                    versions_change(call->workspace->project, suite->path, exists ? before : NULL,
                                    &test->file, &kept, &call->error);
  write_string(&call->reply, "test", test->name);
  write_string(&call->reply, "path", suite->path);
  write_boolean(&call->reply, "passes", !failure);
  if (warnings) write_json(&call->reply, "warnings", test->warnings);
  if (exists) write_number(&call->reply, "replacedVersion", (double)kept);
  if (failure) {
    write_array(&call->reply, "failures");
    write_failure(&call->reply, test, 0);
    write_array_end(&call->reply);
  }
  return is_written;
}

static bool find_path(Call *call, const char *name, char path[PATH_SIZE]) {
  const char *given = arena_format(&call->arena, TEST_FOLDER "/%s" TEST_ENDING, name);
  if (!path_clean(given, path, &call->error)) return false;
  return (strcmp(given, path) == 0 && !strstr(path, "/.")) ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "\"%.100s\" won't do as a test's name. Give one like \"boss_falls\" or "
                   "\"Duel/opening\".",
                   name);
}

bool tool_test_save(Call *call) {
  OpenRun open;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open)) return false;
  const char *name = plain_name(call, call_string(call, "name"));
  Suite *suite = create_suite(call);
  if (!suite || !find_path(call, name, suite->path)) return false;
  array_push(&suite->tests, (Test){.name = name});
  suite->recorded = call_copy_run(call, open.run);
  return suite->recorded && call_in_background(call, record_and_play, write_test, suite);
}
