#include <math.h>

#include "base/base64.h"
#include "host/arguments.h"
#include "tests/unit/unit.h"

#define ANY_SIZE .minimum = -INFINITY, .maximum = INFINITY

static const Parameter act_keys[] = {
    {"type", PARAMETER_STRING, .required = true,
     .choices = (const char *const[]){"press", "endTurn", NULL}},
    {"with", .type = PARAMETER_ANY},
};
static const Parameter act = {NULL, PARAMETER_OBJECT, .members = {act_keys, COUNT_OF(act_keys)}};
static const Parameter number = {NULL, PARAMETER_NUMBER, ANY_SIZE};
static const Parameter declared[] = {
    {"name", .type = PARAMETER_STRING},
    {"entity", .type = PARAMETER_ENTITY},
    {"frames", PARAMETER_INTEGER, .minimum = 1, .maximum = 100},
    {"seed", PARAMETER_INTEGER, ANY_SIZE},
    {"fork", .type = PARAMETER_BOOLEAN},
    {"values", .type = PARAMETER_OBJECT},
    {"position", PARAMETER_ARRAY, .lenient = true, ANY_SIZE, .members = {&number, 1}},
    {"acts", PARAMETER_ARRAY, .indexed = true, .maximum = 2, .members = {&act, 1}},
};

/* Tests write JSON with ' for ". */
static json_t *parse(const char *text) {
  char *copy = memory_copy_string(text);
  for (char *quote = copy; (quote = strchr(quote, '\''));) *quote = '"';
  json_t *json = json_loads(copy, 0, NULL);
  free(copy);
  assert_non_null(json);
  return json;
}

static void assert_becomes(const char *given, const char *expected) {
  Error error;
  json_t *json = parse(given), *wanted = parse(expected);
  assert_true(arguments_check(json, (Parameters){declared, COUNT_OF(declared)}, "t", &error));
  assert_true(json_equal(json, wanted));
  json_decref(json);
  json_decref(wanted);
}

static Error assert_refused(const char *given, ErrorCode code, const char *message) {
  Error error;
  json_t *json = parse(given);
  assert_false(arguments_check(json, (Parameters){declared, COUNT_OF(declared)}, "t", &error));
  assert_string_equal(error.message, message);
  assert_int_equal(error.code, code);
  json_decref(json);
  return error;
}

static void json_in_a_string_is_taken(void **state) {
  assert_becomes("{'frames': ' 3 ', 'seed': 4.0, 'fork': 'True', 'values': '{\\'a\\': null}'}",
                 "{'frames': 3, 'seed': 4, 'fork': true, 'values': {'a': null}}");
  assert_becomes("{'acts': '[\\'{\\\\\\'type\\\\\\': \\\\\\'End Turn\\\\\\'}\\']'}",
                 "{'acts': [{'type': 'endTurn'}]}");
}

static void null_is_an_argument_left_out(void **state) {
  assert_becomes("{'name': null, 'acts': null, 'frames': 1}", "{'frames': 1}");
  assert_refused("{'acts': [{'type': null}]}", ERROR_INVALID_ARGUMENT,
                 "t: acts[0] needs \"type\".");
}

static void a_number_is_a_name_or_an_id(void **state) {
  assert_becomes("{'name': 0.1, 'entity': 17}", "{'name': '0.1', 'entity': '#17'}");
}

static void free_values_are_left_as_they_came(void **state) {
  assert_becomes("{'position': '1, 2', 'acts': {'type': 'press', 'with': '[1]'}}",
                 "{'position': '1, 2', 'acts': [{'type': 'press', 'with': '[1]'}]}");
}

static void an_error_names_the_place_and_what_would_work(void **state) {
  ErrorCode invalid = ERROR_INVALID_ARGUMENT;
  assert_refused("{'frames': 2.5}", invalid, "t: frames must be a whole number, not 2.5.");
  assert_refused("{'frames': 0}", invalid, "t: frames must be at least 1, not 0.");
  assert_refused("{'frames': 101}", ERROR_LIMIT, "t: frames must be at most 100, not 101.");
  assert_refused("{'seed': 1e300}", invalid,
                 "t: seed must be at most 9007199254740992, not 1e+300.");
  assert_refused("{'fork': 1}", invalid, "t: fork must be true or false, not 1.");
  assert_refused("{'name': []}", invalid, "t: name must be a string, not an array.");
  assert_refused("{'values': '{a'}", invalid,
                 "t: values must be an object, not \"{a\". That string is not valid JSON.");
  assert_refused("{'acts': [1, 2, 3]}", ERROR_LIMIT, "t: acts's length must be at most 2, not 3.");
  Error error = assert_refused("{'acts': [{'type': 'press'}, {'tpye': 'press'}]}", invalid,
                               "t: acts[1] has no key \"tpye\". Did you mean \"type\"?");
  assert_int_equal(error.op, 1);
  assert_string_equal(error.choices[0], "type");
}

static void base64_matches_rfc_4648(void **state) {
  const char *const encoded[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
  for (size_t length = 0; length < COUNT_OF(encoded); length++) {
    Buffer text = {0}, bytes = {0};
    base64_encode(&text, "foobar", length);
    assert_string_equal(buffer_string(&text), encoded[length]);
    assert_true(base64_decode(&bytes, text.bytes, text.length));
    assert_int_equal(bytes.length, length);
    assert_memory_equal(buffer_string(&bytes), "foobar", length);
    assert_false(base64_decode(&bytes, "Zg=x", 4) || base64_decode(&bytes, "Z", 1));
    buffer_free(&text);
    buffer_free(&bytes);
  }
}

static void base64_may_be_wrapped_unpadded_or_for_urls(void **state) {
  const char *const spellings[] = {"+/8=", "+/8", "-_8=", "-_8", " +/\r\n8 =\n", "+/9="};
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    Buffer bytes = {0};
    assert_true(base64_decode(&bytes, spellings[i], strlen(spellings[i])));
    assert_string_equal(buffer_string(&bytes), "\xFB\xFF");
    assert_false(base64_decode(&bytes, "+/8==", 5) || base64_decode(&bytes, "Zg==Zg==", 8));
    buffer_free(&bytes);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(json_in_a_string_is_taken),
      cmocka_unit_test(null_is_an_argument_left_out),
      cmocka_unit_test(a_number_is_a_name_or_an_id),
      cmocka_unit_test(free_values_are_left_as_they_came),
      cmocka_unit_test(an_error_names_the_place_and_what_would_work),
      cmocka_unit_test(base64_matches_rfc_4648),
      cmocka_unit_test(base64_may_be_wrapped_unpadded_or_for_urls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
