/* diorama test: the recorded tests, for people and for CI. */
#include <stdio.h>

#include "cli/cli.h"
#include "cli/host.h"

/* XML 1.0 has no way to write control characters, U+FFFE or U+FFFF. */
static void add_xml(Buffer *out, const char *text) {
  for (const char *at = text; *at; at++) {
    if (strchr("&<>\"\n\t", *at)) {
      buffer_format(out, "&#%d;", *at);
    } else if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
      buffer_add_char(out, '?');
      at += 2;
    } else {
      buffer_add_char(out, (unsigned char)*at < ' ' ? '?' : *at);
    }
  }
}

static void describe(Buffer *out, const json_t *failures) {
  for (size_t i = 0; i < json_array_size(failures); i++) {
    const json_t *failure = json_array_get(failures, i);
    buffer_format(out, "%sframe %d: %s", i ? "\n" : "", (int)argument_number(failure, "frame", 0),
                  argument_string(failure, "text"));
  }
}

static void list_warnings(Buffer *out, const json_t *test, const char *indent) {
  const json_t *warnings = json_object_get(test, "warnings");
  for (size_t i = 0; i < json_array_size(warnings); i++)
    buffer_format(out, "%swarning: %s\n", indent, json_string_value(json_array_get(warnings, i)));
}

static void add_case(Buffer *xml, const json_t *test) {
  const json_t *failures = json_object_get(test, "failures");
  buffer_add_string(xml, "    <testcase classname=\"diorama\" name=\"");
  add_xml(xml, argument_string(test, "name"));
  buffer_format(xml, "\" time=\"%.3f\"", argument_number(test, "seconds", 0));
  if (!json_array_size(failures) && !json_object_get(test, "warnings")) {
    buffer_add_string(xml, "/>\n");
    return;
  }
  Buffer text = {0};
  buffer_add_string(xml, ">\n");
  if (json_array_size(failures)) {
    describe(&text, failures);
    buffer_add_string(xml, "      <failure message=\"");
    add_xml(xml, argument_string(json_array_get(failures, 0), "text"));
    buffer_add_string(xml, "\">");
    add_xml(xml, buffer_string(&text));
    buffer_add_string(xml, "</failure>\n");
  }
  text.length = 0;
  list_warnings(&text, test, "");
  if (text.length) {
    buffer_add_string(xml, "      <system-err>");
    add_xml(xml, buffer_string(&text));
    buffer_add_string(xml, "</system-err>\n");
  }
  buffer_add_string(xml, "    </testcase>\n");
  buffer_free(&text);
}

static bool write_junit(const char *path, const json_t *results, Error *error) {
  const json_t *tests = json_object_get(results, "tests");
  int failed = (int)argument_number(results, "failed", 0);
  Buffer xml = {0};
  buffer_format(&xml,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<testsuites tests=\"%zu\" failures=\"%d\">\n"
                "  <testsuite name=\"diorama\" tests=\"%zu\" failures=\"%d\" errors=\"0\">\n",
                json_array_size(tests), failed, json_array_size(tests), failed);
  for (size_t i = 0; i < json_array_size(tests); i++) add_case(&xml, json_array_get(tests, i));
  buffer_add_string(&xml, "  </testsuite>\n</testsuites>\n");
  bool is_written = cli_write_file(path, &xml, error);
  buffer_free(&xml);
  return is_written;
}

static void print_results(const json_t *results) {
  const json_t *tests = json_object_get(results, "tests");
  for (size_t i = 0; i < json_array_size(tests); i++) {
    const json_t *test = json_array_get(tests, i), *failures = json_object_get(test, "failures");
    printf("%s %s\n", json_array_size(failures) ? "FAIL" : "ok  ", argument_string(test, "name"));
    Buffer text = {0};
    list_warnings(&text, test, "     ");
    fputs(buffer_string(&text), stdout);
    text.length = 0;
    describe(&text, failures);
    if (text.length) printf("     %s\n", buffer_string(&text));
    buffer_free(&text);
    const char *run = argument_string(json_array_get(failures, 0), "run");
    if (run) printf("     The run %s is paused there.\n", run);
  }
  if (!json_array_size(tests)) puts("There are no tests in Tests/. test_save records one.");
  printf("%d passed, %d failed", (int)argument_number(results, "passed", 0),
         (int)argument_number(results, "failed", 0));
  int warned = (int)argument_number(results, "warned", 0);
  if (warned) printf(", %d with warnings", warned);
  putchar('\n');
}

int command_test(char **words) {
  const char *folder = ".", *name = NULL, *junit = NULL;
  const Option options[] = {{"DIR", .value = &folder},
                            {"--project", .value = &folder},
                            {"--name", .value = &name},
                            {"--junit", .value = &junit},
                            {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  Error error;
  json_t *arguments = json_pack("{sb}", "everyTest", true);
  if (name) json_object_set_new(arguments, "name", json_string_nocheck(name));
  json_t *results = host_call_once(folder, HOST_SHARED, "test_run", arguments, NULL, &error);
  if (!results) return cli_fail(&error);
  print_results(results);
  int status = argument_number(results, "failed", 0) > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
  if (junit && !write_junit(junit, results, &error)) status = cli_fail(&error);
  json_decref(results);
  return status;
}
