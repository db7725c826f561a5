/* diorama playtest: the tool, one shard of it, or the merge of shards. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/host.h"
#include "cli/playtest_text.h"
#include "run/playtest/playtest_report.h"
#include "run/playtest/playtest_shard.h"

enum { BAR_WIDTH = 40 };

/* Games that got stuck are problems, and so is any warning. */
static bool has_problem(const json_t *report) {
  const json_t *variants = json_object_get(report, "variants");
  for (size_t i = 0; i < json_array_size(variants); i++)
    if (has_problem(json_array_get(variants, i))) return true;
  return argument_number(report, "stuck", 0) > 0 || json_object_get(report, "warnings");
}

static int print_report(const json_t *report, bool as_json) {
  if (as_json) {
    Buffer text = {0};
    write_json(&(JsonWriter){.out = &text}, NULL, report);
    puts(buffer_string(&text));
    buffer_free(&text);
  } else {
    playtest_print(report);
  }
  return has_problem(report) ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Merging */

static bool merge_file(Playtest *playtest, const char *path, Error *error) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
  if (!file) return error_set(error, ERROR_IO, "Can't read %s: %s.", path, strerror(errno));
  char *line = NULL;
  size_t capacity = 0, number = 0;
  bool ok = true;
  for (ssize_t length; ok && (length = getline(&line, &capacity, file)) >= 0;) {
    number++;
    size_t skip = strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (!line[skip + strspn(line + skip, " \t\r\n")]) continue;
    ok = playtest_merge_line(playtest, line + skip, (size_t)length - skip, error) ||
         error_within(error, "%s:%zu: ", path, number);
  }
  if (ok && ferror(file))
    ok = error_set(error, ERROR_IO, "Can't read %s: %s.", path, strerror(errno));
  free(line);
  if (file != stdin) fclose(file);
  return ok;
}

static int merge(char **words) {
  Playtest playtest = {0};
  Error error;
  bool as_json = false, has_files = false, ok = true;
  for (; ok && *words; words++) {
    if (strcmp(*words, "--json") == 0) {
      as_json = true;
    } else if (strcmp(*words, "--merge") != 0) {
      has_files = true;
      ok = merge_file(&playtest, *words, &error);
    }
  }
  ok = ok && (has_files || merge_file(&playtest, "-", &error)) &&
       playtest_end_merge(&playtest, &error);
  Buffer text = {0};
  JsonWriter writer = {.out = &text};
  write_object(&writer, NULL);
  if (ok) playtest_write_report(&writer, &playtest);
  write_object_end(&writer);
  json_t *report = json_loadb(text.bytes, text.length, JSON_DECODE_INT_AS_REAL, NULL);
  int status = ok ? print_report(report, as_json) : cli_fail(&error);
  json_decref(report);
  buffer_free(&text);
  playtest_free(&playtest);
  return status;
}

/* Playing */

static void draw_bar(Call *call, double done, double total) {
  fputs("\r[", stderr);
  for (int i = 0; i < BAR_WIDTH; i++) fputc(i < done / total * BAR_WIDTH ? '#' : '.', stderr);
  fprintf(stderr, "] %.0f of %.0f games", done, total);
}

static bool add_shard(json_t *arguments, const char *shard) {
  const char *slash = strchr(shard, '/');
  if (!slash) return false;
  json_object_set_new(arguments, "shard", json_stringn_nocheck(shard, (size_t)(slash - shard)));
  json_object_set_new(arguments, "shards", json_string_nocheck(slash + 1));
  return true;
}

static int play(const char *folder, json_t *arguments, bool as_json) {
  Error error;
  /* Shards that shared one owner would all start again each time that it was done and left. */
  HostMode mode = json_object_get(arguments, "shards") ? HOST_APART : HOST_SHARED;
  bool shows_bar = isatty(STDERR_FILENO);
  json_t *report =
      host_call_once(folder, mode, "playtest", arguments, shows_bar ? draw_bar : NULL, &error);
  if (shows_bar) fputs("\r\033[K", stderr);
  if (!report) return cli_fail(&error);
  const char *lines = argument_string(report, "lines");
  int status = EXIT_SUCCESS;
  if (lines)
    fputs(lines, stdout);
  else
    status = print_report(report, as_json);
  json_decref(report);
  return status;
}

int command_playtest(char **words) {
  for (char **word = words; *word; word++)
    if (strcmp(*word, "--merge") == 0) return merge(words);

  /* These go to the tool as they are typed, and it checks them. */
  struct {
    const char *key, *value;
  } given[] = {{"scene", NULL},      {"games", "1000"},       {"seed", NULL}, {"bot", NULL},
               {"maxSeconds", NULL}, {"threads", NULL},       {"fps", NULL},  {"think", NULL},
               {"every", NULL},      {"budgetSeconds", NULL}, {"vary", NULL}, {"variables", NULL}};
  const char *folder = ".", *until = NULL, *measure = NULL, *shard = NULL;
  const char *bots = NULL, *score = NULL, *flags = NULL;
  bool as_json = false, has_coverage = false;
  const Option options[] = {{"SCENE", .value = &given[0].value, .required = true},
                            {"--scene", .value = &given[0].value},
                            {"--games", .value = &given[1].value},
                            {"--seed", .value = &given[2].value},
                            {"--bot", .value = &given[3].value},
                            {"--max-seconds", .value = &given[4].value},
                            {"--threads", .value = &given[5].value},
                            {"--fps", .value = &given[6].value},
                            {"--think", .value = &given[7].value},
                            {"--every", .value = &given[8].value},
                            {"--budget-seconds", .value = &given[9].value},
                            {"--vary", .value = &given[10].value},
                            {"--variables", .value = &given[11].value},
                            {"--bots", .value = &bots},
                            {"--score", .value = &score},
                            {"--flags", .value = &flags},
                            {"--coverage", .flag = &has_coverage},
                            {"--until", .value = &until, .required = true},
                            {"--measure", .value = &measure},
                            {"--shard", .value = &shard},
                            {"--project", .value = &folder},
                            {"--json", .flag = &as_json},
                            {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  json_t *arguments = json_pack("{so}", "until", cli_make_list(until, true));
  for (size_t i = 0; i < COUNT_OF(given); i++)
    if (given[i].value)
      json_object_set_new(arguments, given[i].key, json_string_nocheck(given[i].value));
  if (measure) json_object_set_new(arguments, "measure", cli_make_list(measure, false));
  if (flags) json_object_set_new(arguments, "flags", cli_make_names(flags));
  if (has_coverage) json_object_set_new(arguments, "coverage", json_true());
  cli_add_bots(arguments, bots, score);
  if (!shard || add_shard(arguments, shard)) return play(folder, arguments, as_json);
  json_decref(arguments);
  fputs("diorama: --shard takes a share and how many there are, as 2/8.\n", stderr);
  return EXIT_USAGE;
}
