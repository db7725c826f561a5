#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

#include "base/json_writer.h"
#include "base/map.h"
#include "base/number.h"
#include "base/random.h"
#include "base/spelling.h"

static void numbers_print_in_their_shortest_form(void **state) {
  const struct {
    double number;
    const char *text;
  } cases[] = {{0.1, "0.1"},     {-6, "-6"},      {-0.0, "0"},
               {0.012, "0.012"}, {1e21, "1e+21"}, {0.1 + 0.2, "0.30000000000000004"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    char text[NUMBER_SIZE];
    number_format(cases[i].number, text);
    assert_string_equal(text, cases[i].text);
  }
}

static void every_number_reads_back_exactly(void **state) {
  Random random = {1};
  for (int i = 0; i < 20000; i++) {
    double typed = random_below(&random, 2000000) / 1000.0 - 1000;
    double number = i % 2 ? typed : ldexp(random_unit(&random), i % 600 - 300), read;
    char text[NUMBER_SIZE];
    assert_true(number_parse(text, number_format(number, text), &read));
    assert_true(read == number);
  }
}

static void only_finite_decimals_parse(void **state) {
  const char *bad[] = {"", " ", "nan", "inf", "0x10", "1e999", "2 3", "1,5"};
  double number;
  for (size_t i = 0; i < COUNT_OF(bad); i++)
    assert_false(number_parse(bad[i], strlen(bad[i]), &number));
}

static void pretty_json_keeps_vectors_on_one_line(void **state) {
  Buffer out = {0};
  json_t *json = json_loads("{\"a\":[1,2.5],\"b\":[\"é\\n\"],\"c\":{}}", 0, NULL);
  write_json(&(JsonWriter){.out = &out, .pretty = true}, NULL, json);
  assert_string_equal(buffer_string(&out),
                      "{\n  \"a\": [1, 2.5],\n  \"b\": [\n    \"é\\n\"\n  ],\n  \"c\": {}\n}");
  json_decref(json);
  buffer_free(&out);
}

static void broken_utf8_is_replaced(void **state) {
  Buffer out = {0};
  write_string(&(JsonWriter){.out = &out}, NULL, "a\xC3");
  assert_string_equal(buffer_string(&out), "\"a\xEF\xBF\xBD\"");
  buffer_free(&out);
}

static void map_agrees_with_an_array(void **state) {
  uint32_t model[200] = {0};
  Map map = {0};
  Random random = {2};
  for (int i = 0; i < 20000; i++) {
    uint32_t key = 1 + random_below(&random, 199), other = 1 + random_below(&random, 199);
    model[key] = random_below(&random, 3);
    map_set(&map, key, model[key]);
    assert_int_equal(map_get(&map, other), model[other]);
  }
  map_free(&map);
}

static void a_slip_of_the_hand_is_proposed_first(void **state) {
  Nearest nearest = {.wanted = "Haelth"};
  const char *names[] = {"Team", "Hand", "Health", "Text"};
  for (size_t i = 0; i < COUNT_OF(names); i++) nearest_offer(&nearest, names[i]);
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "No such type.");
  nearest_explain(&nearest, &error);
  assert_string_equal(error.message, "No such type. Did you mean \"Health\"?");
  assert_string_equal(error.choices[0], "Health");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_print_in_their_shortest_form),
      cmocka_unit_test(every_number_reads_back_exactly),
      cmocka_unit_test(only_finite_decimals_parse),
      cmocka_unit_test(pretty_json_keeps_vectors_on_one_line),
      cmocka_unit_test(broken_utf8_is_replaced),
      cmocka_unit_test(map_agrees_with_an_array),
      cmocka_unit_test(a_slip_of_the_hand_is_proposed_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
