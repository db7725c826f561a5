#include "tests/unit/unit.h"

#include <iconv.h>

#include "base/json_writer.h"
#include "base/random.h"
#include "engine/format/json_file.h"
#include "engine/format/text_file.h"

static Error error;

/* Takes the file apart as a scene's reader does, and puts it together again. */
static bool rejoin(json_t *object, const char *key, JsonList *list) {
  while (json_list_has_more(list)) {
    JsonList inner;
    json_t *element = json_list_take(list, "children", &inner, &error);
    if (!element) return false;
    assert_int_equal(json_array_append_new(json_object_get(object, key), element), 0);
    if (!rejoin(element, "children", &inner)) return false;
  }
  return true;
}

static json_t *parse(const char *bytes, size_t length, bool is_split) {
  Buffer file = {0};
  JsonList list = {0};
  buffer_add(&file, bytes, length);
  json_t *json = json_file_split("a.json", &file, "entities", is_split ? &list : NULL, &error);
  if (json && !rejoin(json, "entities", &list)) {
    json_decref(json);
    json = NULL;
  }
  buffer_free(&file);
  return json;
}

static void assert_reads(const char *bytes, size_t length, const char *expected) {
  for (int is_split = 0; is_split < 2; is_split++) {
    json_t *json = parse(bytes, length, is_split);
    if (!json) fail_msg("%s", error.message);
    Buffer text = {0};
    write_json(&(JsonWriter){.out = &text}, NULL, json);
    assert_string_equal(buffer_string(&text), expected);
    buffer_free(&text);
    json_decref(json);
  }
}

static void every_encoding_reads_the_same(void **state) {
  const char *encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "WINDOWS-1252"};
  for (size_t i = 0; i < 2 * COUNT_OF(encodings) - 1; i++) {
    char text[] = "\uFEFF{\"name\":\r\n\"Café “€”\"\r}", bytes[200];
    char *in = text + (i % 2 ? 0 : 3), *out = bytes;
    size_t left = strlen(in), room = sizeof bytes;
    iconv_t converter = iconv_open(encodings[i / 2], "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    assert_reads(bytes, sizeof bytes - room, "{\"name\":\"Café “€”\"}");
  }
}

static void wide_text_needs_no_mark_in_any_language(void **state) {
  const char *encodings[] = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
  const char *texts[] = {"名前,一\n上　一,最\n", "Имя\nМеч", "一;名前", "Name", "[\"∀一一一\"]"};
  for (size_t i = 0; i < COUNT_OF(encodings) * COUNT_OF(texts); i++) {
    const char *text = texts[i / COUNT_OF(encodings)];
    Buffer file = {0};
    size_t left = strlen(text), room = 4 * left;
    char *in = (char *)text, *out = buffer_reserve(&file, room);
    iconv_t converter = iconv_open(encodings[i % COUNT_OF(encodings)], "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    file.length = (size_t)(out - file.bytes);
    assert_true(text_file_decode("a.csv", &file, &error));
    assert_string_equal(buffer_string(&file), text);
    buffer_free(&file);
  }
}

static void a_stray_nul_does_not_make_text_wide(void **state) {
  const char text[] = "Name,Count\nSword,1\nShield,2\nBow,30\n";
  Buffer file = {0};
  buffer_add(&file, text, sizeof text);
  assert_false(text_file_decode("a.csv", &file, &error));
  assert_contains(error.message, "it holds zero bytes");
  buffer_free(&file);
}

static void comments_and_trailing_commas_are_read(void **state) {
  const char *text = "// top\n{\"entities\": [{\"a\": \"/* , ] \\\" //\",}, /* x */\n],\u00A0}";
  assert_reads(text, strlen(text), "{\"entities\":[{\"a\":\"/* , ] \\\" //\"}]}");
}

static void a_fault_is_named_with_line_and_column(void **state) {
  const char *cases[][2] = {
      {"{\r\n/* é\r\né */ \"a\": ?}", "a.json, line 3, column 11: invalid token"},
      {"{\"entities\": [{},\n {\"children\": [{}],\n  \"a\" 1}]}",
       "line 3, column 7: ':' expected"},
      {"{\"entities\": [\n{}\n{}]}", "line 3, column 1: "},
      {"{\"entities\": [,]}", "line 1, column 15: "},
      {"{\"entities\": [{\"a\": 1,\n\"a\": 2}]}", "line 2, column 3: duplicate object key"},
      {"{\"entities\": [\n<<<<<<< HEAD\n", "line 2, column 1: a merge left a conflict"},
      {"{\"entities\": [{}", "line 1, column 16: ']' expected near end of file. The file is cut"},
      {"{} /* x", "line 1, column 4: this comment is never closed"},
      {"{'a': 1}", "straight double quotes"},
      {"```json\n{}\n```", "Remove Markdown's lines"},
      {" // nothing\n", "the file is empty"},
      {"[\"éé\",\n\"\xE9\"]", "line 2, column 2: this character is not UTF-8"},
  };
  for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
    assert_null(parse(cases[i / 2][0], strlen(cases[i / 2][0]), i % 2));
    assert_int_equal(error.code, ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, cases[i / 2][1]);
  }
}

static void nesting_past_the_limit_is_refused(void **state) {
  char text[JSON_FILE_DEPTH_LIMIT + 1];
  memset(text, '[', sizeof text);
  assert_null(parse(text, sizeof text, false));
  assert_int_equal(error.code, ERROR_LIMIT);
}

static void splitting_takes_and_refuses_what_a_whole_reading_does(void **state) {
  const char sound[] = "{\"a\": [1], \"entities\": [{\"children\": [{\"b\": \"]\\\"\"}, 2], \"c\": "
                       "{}}, [3], \"x\"], \"d\": null}";
  Random random = {7};
  for (int round = 0; round < 5000; round++) {
    char text[sizeof sound];
    memcpy(text, sound, sizeof sound);
    for (int i = 0; i <= round % 3; i++)
      text[random_below(&random, sizeof sound - 1)] = "[]{},:\" \\1"[random_below(&random, 10)];
    json_t *whole = parse(text, sizeof sound - 1, false),
           *split = parse(text, sizeof sound - 1, true);
    if (whole || split ? !json_equal(whole, split) : false) fail_msg("they differ on %s", text);
    json_decref(whole);
    json_decref(split);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_encoding_reads_the_same),
      cmocka_unit_test(wide_text_needs_no_mark_in_any_language),
      cmocka_unit_test(a_stray_nul_does_not_make_text_wide),
      cmocka_unit_test(comments_and_trailing_commas_are_read),
      cmocka_unit_test(a_fault_is_named_with_line_and_column),
      cmocka_unit_test(nesting_past_the_limit_is_refused),
      cmocka_unit_test(splitting_takes_and_refuses_what_a_whole_reading_does),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
