/* diorama solve */
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/host.h"

enum { EXIT_UNKNOWN = 3 };

/* How many of its seeds had this result. */
static double count_of(const json_t *reply, const char *result) {
  const char *only = argument_string(reply, "result");
  return only ? strcmp(only, result) == 0
              : argument_number(json_object_get(reply, "counts"), result, 0);
}

static int status_of(const json_t *reply) {
  if (count_of(reply, "unreachable") + count_of(reply, "found") > 0 ||
      json_object_get(reply, "warnings"))
    return EXIT_FAILURE;
  return count_of(reply, "unknown") > 0 ? EXIT_UNKNOWN : EXIT_SUCCESS;
}

static void print_json(const char *label, const json_t *json) {
  Buffer text = {0};
  write_json(&(JsonWriter){.out = &text}, NULL, json);
  printf("%s%s\n", label, buffer_string(&text));
  buffer_free(&text);
}

static void print_sentences(const char *label, const json_t *sentences) {
  for (size_t i = 0; i < json_array_size(sentences); i++)
    printf("%s: %s\n", label, json_string_value(json_array_get(sentences, i)));
}

static void print_result(const json_t *reply) {
  const char *winner = argument_string(reply, "winner");
  printf("%s%s%s", argument_string(reply, "result"), winner ? " for " : "", winner ? winner : "");
  double moves = argument_number(reply, "moves", -1);
  if (moves >= 0)
    printf(" in %.0f move%s%s", moves, moves == 1 ? "" : "s",
           argument_flag(reply, "isShortest") ? ", the fewest" : "");
  putchar('\n');
}

static void print_counts(const json_t *reply) {
  const char *result;
  json_t *count;
  json_object_foreach (json_object_get(reply, "counts"), result, count) {
    const json_t *examples = json_object_get(json_object_get(reply, "examples"), result);
    printf("%s: %.0f", result, json_number_value(count));
    if (examples)
      print_json(", as with the seeds ", examples);
    else
      putchar('\n');
  }
}

static void print_reply(const json_t *reply) {
  static const char *const lists[][2] = {
      {"acts", "acts: "}, {"best", "best: "}, {"winners", "winners: "}};
  if (json_object_get(reply, "counts"))
    print_counts(reply);
  else
    print_result(reply);
  printf("%.0f positions%s\n", argument_number(reply, "positions", 0),
         argument_flag(reply, "complete") ? ", which is all of them" : "");
  if (json_object_get(reply, "limit")) printf("limit: %s\n", argument_string(reply, "limit"));
  if (json_object_get(reply, "why")) puts(argument_string(reply, "why"));
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (json_object_get(reply, lists[i][0]))
      print_json(lists[i][1], json_object_get(reply, lists[i][0]));
  print_sentences("assumes", json_object_get(reply, "assumes"));
  print_sentences("warning", json_object_get(reply, "warnings"));
}

static void show_progress(Call *call, double done, double total) {
  fprintf(stderr, "\rSearching: %.0f of at most %.0f seconds", done, total);
}

static int solve(const char *folder, json_t *arguments, bool as_json) {
  Error error;
  bool shows_progress = isatty(STDERR_FILENO);
  /* Apart, so that no run is left in the project. */
  json_t *reply = host_call_once(folder, HOST_APART, "game_solve", arguments,
                                 shows_progress ? show_progress : NULL, &error);
  if (shows_progress) fputs("\r\033[K", stderr);
  if (!reply) return cli_fail(&error);
  json_object_del(reply, "run");
  if (as_json)
    print_json("", reply);
  else
    print_reply(reply);
  int status = status_of(reply);
  json_decref(reply);
  return status;
}

int command_solve(char **words) {
  /* These go to the tool as they are typed, and it checks them. */
  struct {
    const char *key, *value;
  } given[] = {{"scene", NULL}, {"ask", NULL},          {"seed", NULL},          {"seeds", NULL},
               {"every", NULL}, {"maxPositions", NULL}, {"budgetSeconds", NULL}, {"threads", NULL}};
  const char *folder = ".", *until = NULL, *by = NULL;
  bool as_json = false;
  const Option options[] = {{"SCENE", .value = &given[0].value, .required = true},
                            {"--scene", .value = &given[0].value},
                            {"--ask", .value = &given[1].value},
                            {"--seed", .value = &given[2].value},
                            {"--seeds", .value = &given[3].value},
                            {"--every", .value = &given[4].value},
                            {"--max-positions", .value = &given[5].value},
                            {"--budget-seconds", .value = &given[6].value},
                            {"--threads", .value = &given[7].value},
                            {"--until", .value = &until, .required = true},
                            {"--by", .value = &by},
                            {"--project", .value = &folder},
                            {"--json", .flag = &as_json},
                            {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  json_t *arguments = json_pack("{so}", "until", cli_make_list(until, true));
  for (size_t i = 0; i < COUNT_OF(given); i++)
    if (given[i].value)
      json_object_set_new(arguments, given[i].key, json_string_nocheck(given[i].value));
  if (by) json_object_set_new(arguments, "by", cli_make_list(by, false));
  return solve(folder, arguments, as_json);
}
