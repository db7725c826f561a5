/* diorama check: scene_check for people and CI. */
#include <stdio.h>

#include "cli/cli.h"
#include "cli/host.h"

static void print_problem(const json_t *problem) {
  const char *scene = json_string_value(json_object_get(problem, "scene"));
  printf("%s%s%s: %s [%s]\n", scene ? scene : "", scene ? ": " : "",
         json_string_value(json_object_get(problem, "severity")),
         json_string_value(json_object_get(problem, "message")),
         json_string_value(json_object_get(problem, "code")));
}

/* Each page is a check of its own, so a project with very many problems shows only the first. */
enum { MOST_PAGES = 10 };

static bool print_problems(Host *host, const char *scene, size_t *total, Error *error) {
  json_t *page = NULL;
  size_t shown = 0;
  for (int i = 0; i < MOST_PAGES && (!page || json_object_get(page, "nextCursor")); i++) {
    json_t *arguments =
        json_pack("{s:s*, s:O*}", "scene", scene, "cursor", json_object_get(page, "nextCursor"));
    json_decref(page);
    Reply reply = {0};
    page = host_call(host, "scene_check", arguments, &reply)
               ? json_loads(buffer_string(&reply.text), JSON_DECODE_INT_AS_REAL, NULL)
               : NULL;
    *error = reply.error;
    reply_free(&reply);
    if (!page) return false;
    const json_t *problems = json_object_get(page, "problems");
    for (size_t j = 0; j < json_array_size(problems); j++, shown++)
      print_problem(json_array_get(problems, j));
  }
  *total = (size_t)json_number_value(json_object_get(page, "total"));
  json_decref(page);
  if (!*total)
    puts("No problems.");
  else if (shown < *total)
    printf("%zu problems, of which these are the first %zu.\n", *total, shown);
  else
    printf("%zu problem%s.\n", *total, *total == 1 ? "" : "s");
  return true;
}

int command_check(char **words) {
  const char *folder = ".", *scene = NULL;
  const Option options[] = {{"DIR", .value = &folder}, {"--scene", .value = &scene}, {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;

  Host host;
  Error error;
  size_t total = 0;
  if (!host_open(&host, folder, &error)) return cli_fail(&error);
  bool has_checked = print_problems(&host, scene, &total, &error);
  host_close(&host);
  if (!has_checked) return cli_fail(&error);
  return total ? EXIT_FAILURE : EXIT_SUCCESS;
}
