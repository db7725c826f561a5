#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/spelling.h"

typedef struct {
  const char *name;
  int (*run)(char **words);
  const char *usage, *summary;
} Command;

static const Command commands[] = {
    {"serve", command_serve,
     "[DIR] [--brief] [--tools learn,edit,assets,play,inspect,test] [--read-only]\n"
     "        [--listen [HOST:]PORT] [--no-stdio] [--no-auth]",
     "Serves the project in DIR by MCP on stdio. --brief shortens the replies there. --listen "
     "adds\n"
     "    WebSocket, HTTP and the inspector."},
    {"new", command_new, "DIR [--template T]",
     "Makes a project with one scene, empty or from a template such as Duel."},
    {"call", command_call, "TOOL [JSON | -] [--project DIR] [--picture FILE]",
     "Calls one tool, and prints its reply. `diorama call help` lists the manual's topics."},
    {"test", command_test, "[DIR] [--name NAME] [--junit FILE]",
     "Plays the recorded tests in DIR/Tests. --junit also writes the results as JUnit XML."},
    {"playtest", command_playtest,
     "SCENE --until CONDITIONS [--games N] [--seed N] [--bot BOT | --bots TEAM=BOT,...]\n"
     "        [--think N] [--score READING] [--every N] [--vary JSON] [--coverage] [--flags "
     "NAMES]\n"
     "        [--variables JSON] [--max-seconds S] [--budget-seconds S]\n"
     "        [--measure READINGS] [--fps N] [--threads N] [--project DIR] [--json] [--shard I/N]\n"
     "diorama playtest --merge [FILE...] [--json]",
     "Has a bot play many games: --until Victory,Defeat, or conditions as JSON. --shard plays one\n"
     "    share of them and prints JSON Lines, which --merge joins."},
    {"solve", command_solve,
     "SCENE --until CONDITIONS [--ask reach|deadEnds|bestPlay] [--seed N] [--seeds N] [--every N]\n"
     "        [--by READINGS] [--max-positions N] [--budget-seconds S] [--threads N] [--project "
     "DIR]\n"
     "        [--json]",
     "Searches whether the goal can be reached or thrown away, or who wins. Exits with 1 if it is\n"
     "    unreachable or there is a dead end, and with 3 if that is unknown."},
    {"check", command_check, "[DIR] [--scene SCENE]",
     "Lists the problems of the project's scenes and files. Exits with 1 if there is any."},
    {"export", command_export,
     "[DIR] --out FILE [--scene SCENE] [--title TITLE] [--undo]\n"
     "        [--bots TEAM=BOT,... --until CONDITIONS] [--think N] [--score READING] [--every N]",
     "Writes the game as one web page, or where FILE ends in .zip as an archive for itch.io."},
    {"schema", command_schema, "[DIR]",
     "Writes the JSON Schemas of scenes and prefabs into DIR, for editors. `new` does so too."},
    {"lua-types", command_lua_types, "",
     "Prints the Lua API as definitions for editors that use LuaLS."},
    {"config", command_config, "CLIENT [--project DIR]",
     "Prints the set-up for claude-code, claude-desktop, cursor, vscode or codex."},
};

static void print_usage(FILE *file, const Command *only) {
  if (!only) fputs("Diorama is a headless 2D game engine behind an MCP server. Usage:\n\n", file);
  for (const Command *command = commands; command < commands + COUNT_OF(commands); command++)
    if (!only || command == only)
      fprintf(file, "diorama %s%s%s\n    %s\n", command->name, *command->usage ? " " : "",
              command->usage, command->summary);
  if (!only) fputs("diorama --version\n\n`man diorama` describes every option.\n", file);
}

int cli_fail(const Error *error) {
  fprintf(stderr, "diorama: %s\n", error->message);
  return EXIT_FAILURE;
}

bool cli_write_file(const char *path, const Buffer *bytes, Error *error) {
  FILE *file = fopen(path, "wb");
  bool is_written = file && fwrite(bytes->bytes, 1, bytes->length, file) == bytes->length;
  if (file && fclose(file) != 0) is_written = false;
  return is_written || error_set(error, ERROR_IO, "Can't write %s: %s.", path, strerror(errno));
}

json_t *cli_make_list(const char *text, bool are_messages) {
  if (strchr("[{", text[strspn(text, " ")])) return json_string_nocheck(text);
  json_t *list = json_array();
  for (size_t length; *(text += strspn(text, ", ")); text += length) {
    length = strcspn(text, ",");
    size_t colon = strcspn(text, ":");
    json_array_append_new(list, are_messages ? json_pack("{ss%}", "message", text, length)
                                : colon >= length
                                    ? json_pack("{ss%}", "field", text, length)
                                    : json_pack("{ss% ss%}", "entity", text, colon, "field",
                                                text + colon + 1, length - colon - 1));
  }
  return list;
}

static bool is_named(const char *word) { return strncmp(word, "--", 2) == 0; }

/* Takes "--name", "--name value" or "--name=value", and moves `*word` to the last word used. */
static bool take_named(char ***word, const Option *options, Error *error) {
  size_t length = strcspn(**word, "=");
  const char *attached = (**word)[length] ? **word + length + 1 : NULL;
  Nearest nearest = {.wanted = **word};
  for (const Option *option = options; option->name; option++) {
    if (!is_named(option->name)) continue;
    nearest_offer(&nearest, option->name);
    if (strlen(option->name) != length || strncmp(option->name, **word, length) != 0) continue;
    if (option->flag) {
      *option->flag = true;
      return !attached ||
             error_set(error, ERROR_INVALID_ARGUMENT, "%s takes no value.", option->name);
    }
    *option->value = attached ? attached : *++*word;
    return *option->value ||
           error_set(error, ERROR_INVALID_ARGUMENT, "%s needs a value.", option->name);
  }
  error_fill(error, ERROR_INVALID_ARGUMENT, "There is no option %.100s.", **word);
  return nearest_explain(&nearest, error);
}

static bool parse(char **words, const Option *options, Error *error) {
  const Option *next = options;
  for (char **word = words; *word; word++) {
    if (is_named(*word)) {
      if (!take_named(&word, options, error)) return false;
      continue;
    }
    while (next->name && is_named(next->name)) next++;
    if (!next->name)
      return error_set(error, ERROR_INVALID_ARGUMENT, "\"%.100s\" is one word too many.", *word);
    *next++->value = *word;
  }
  for (const Option *option = options; option->name; option++)
    if (option->required && !*option->value)
      return error_set(error, ERROR_INVALID_ARGUMENT, "%s is missing.", option->name);
  return true;
}

bool cli_parse(char **words, const Option *options) {
  Error error;
  if (parse(words, options, &error)) return true;
  cli_fail(&error);
  return false;
}

static bool asks_for_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* Otherwise the next file to be opened would become stdin or stdout. */
static void fill_closed_standard_files(void) {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) exit(EXIT_FAILURE);
}

static int run(const Command *command, char **words) {
  for (char **word = words; *word; word++) {
    if (!asks_for_help(*word)) continue;
    print_usage(stdout, command);
    return EXIT_SUCCESS;
  }
  int status = command->run(words);
  if (status == EXIT_USAGE) print_usage(stderr, command);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  if (errno != EPIPE) perror("diorama: can't write the output");
  return EXIT_FAILURE;
}

int cli_main(int count, char **words) {
  memory_check_json_allocations();
  fill_closed_standard_files();
  /* A write that fails is an error to report, not a reason to die. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  if (count < 2 || asks_for_help(words[1]) || strcmp(words[1], "help") == 0) {
    print_usage(count < 2 ? stderr : stdout, NULL);
    return count < 2 ? EXIT_USAGE : EXIT_SUCCESS;
  }
  if (strcmp(words[1], "--version") == 0) {
    puts("diorama " DIORAMA_VERSION);
    return EXIT_SUCCESS;
  }
  Nearest nearest = {.wanted = words[1]};
  for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
    if (strcmp(command->name, words[1]) == 0) return run(command, words + 2);
    nearest_offer(&nearest, command->name);
  }
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "There is no command \"%.100s\".", words[1]);
  nearest_explain(&nearest, &error);
  cli_fail(&error);
  return EXIT_USAGE;
}

static bool is_json(const char *text) { return strchr("[{", text[strspn(text, " ")]); }

json_t *cli_make_names(const char *text) {
  if (is_json(text)) return json_string_nocheck(text);
  json_t *names = json_array();
  for (size_t length; *(text += strspn(text, ", ")); text += length) {
    length = strcspn(text, ",");
    json_array_append_new(names, json_stringn_nocheck(text, length));
  }
  return names;
}

static json_t *make_bots(const char *text) {
  if (is_json(text)) return json_string_nocheck(text);
  json_t *pairs = cli_make_names(text), *bots = json_object();
  for (size_t i = 0; i < json_array_size(pairs); i++) {
    const char *pair = json_string_value(json_array_get(pairs, i));
    size_t length = strcspn(pair, "=:");
    json_object_setn_new_nocheck(bots, pair, length,
                                 json_string_nocheck(pair + length + (pair[length] != '\0')));
  }
  json_decref(pairs);
  return bots;
}

void cli_add_bots(json_t *arguments, const char *bots, const char *score) {
  if (bots) json_object_set_new(arguments, "bots", make_bots(bots));
  if (!score) return;
  json_t *list = cli_make_list(score, false);
  json_object_set(arguments, "score", json_array_size(list) == 1 ? json_array_get(list, 0) : list);
  json_decref(list);
}
