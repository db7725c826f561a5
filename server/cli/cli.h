/* The command line. A subcommand is a function here and a line in the table in cli.c. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/error.h"

enum { EXIT_USAGE = 2 };

int cli_main(int count, char **words);

/* Each takes the words after its name, with a NULL after them, and returns the exit status. */
int command_serve(char **words);
int command_new(char **words);
int command_call(char **words);
int command_check(char **words);
int command_export(char **words);
int command_schema(char **words);
int command_lua_types(char **words);
int command_config(char **words);
int command_test(char **words);
int command_playtest(char **words);
int command_solve(char **words);

/* "--listen" is an option, and "DIR" a word in its place in the order. */
typedef struct {
  const char *name;
  const char **value; /* keeps what it held, where the word is absent */
  bool *flag;         /* instead, for an option without a value */
  bool required;
} Option;

/* `options` ends with a zeroed one. Where the words don't fit, says why on stderr. */
bool cli_parse(char **words, const Option *options);

/* Prints the message to stderr, and returns EXIT_FAILURE. */
int cli_fail(const Error *error);

/* For a file that the user named, which may be anywhere. */
bool cli_write_file(const char *path, const Buffer *bytes, Error *error);

/* What `diorama schema` writes into a project. */
bool cli_write_schemas(const char *folder, Error *error);

/* An option that is JSON, or else words with commas between them: messages, or readings such as
 * "Boss:Health.current". */
json_t *cli_make_list(const char *text, bool are_messages);

/* An option that is JSON, or else names with commas between them. */
json_t *cli_make_names(const char *text);

/* Adds the options --bots, as "Red=search,Blue=random", and --score. Either may be JSON or NULL. */
void cli_add_bots(json_t *arguments, const char *bots, const char *score);
