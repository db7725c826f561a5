/* diorama config: what to tell an MCP client so that it starts this program on a project. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/json_writer.h"
#include "base/spelling.h"
#include "cli/cli.h"

typedef struct {
  const char *name;
  const char *file;
  const char *key; /* of the servers in a JSON file; NULL for TOML */
  bool names_type;
} Format;

static const Format formats[] = {
    {"claude-code", ".mcp.json in the folder where you run it", "mcpServers", true},
    {"claude-desktop", "claude_desktop_config.json", "mcpServers", false},
    {"cursor", ".cursor/mcp.json", "mcpServers", false},
    {"vscode", ".vscode/mcp.json", "servers", true},
    {"codex", "~/.codex/config.toml", NULL, false},
};

static void write_arguments(JsonWriter *writer, const char *key, const char *folder) {
  write_array(writer, key);
  write_on_one_line(writer);
  write_string(writer, NULL, "serve");
  write_string(writer, NULL, folder);
  write_string(writer, NULL, "--brief");
  write_array_end(writer);
}

static void add_json(Buffer *out, const Format *format, const char *program, const char *folder) {
  JsonWriter writer = {.out = out, .pretty = true};
  write_object(&writer, NULL);
  write_object(&writer, format->key);
  write_object(&writer, "diorama");
  if (format->names_type) write_string(&writer, "type", "stdio");
  write_string(&writer, "command", program);
  write_arguments(&writer, "args", folder);
  while (writer.depth) write_object_end(&writer);
}

/* The strings and arrays that we write as JSON are TOML too. */
static void add_toml(Buffer *out, const char *program, const char *folder) {
  buffer_add_string(out, "[mcp_servers.diorama]\ncommand = ");
  write_string(&(JsonWriter){.out = out}, NULL, program);
  buffer_add_string(out, "\nargs = ");
  write_arguments(&(JsonWriter){.out = out, .pretty = true}, NULL, folder);
}

static const Format *find_format(const char *name, Error *error) {
  Nearest nearest = {.wanted = name};
  for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
    if (spelling_same(format->name, name)) return format;
    nearest_offer(&nearest, format->name);
  }
  error_fill(error, ERROR_NOT_FOUND, "There is no set-up for \"%.100s\".", name);
  nearest_explain(&nearest, error);
  return NULL;
}

int command_config(char **words) {
  const char *client = NULL, *folder = ".";
  const Option options[] = {
      {"CLIENT", .value = &client, .required = true}, {"--project", .value = &folder}, {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  Error error;
  const Format *format = find_format(client, &error);
  if (!format) return cli_fail(&error);

  char program[PATH_MAX], project[PATH_MAX];
  size_t size = sizeof program;
  if (uv_exepath(program, &size) != 0) strcpy(program, "diorama");
  if (!realpath(folder, project)) {
    error_fill(&error, ERROR_NOT_FOUND, "Can't find the project \"%s\": %s.", folder,
               strerror(errno));
    return cli_fail(&error);
  }
  Buffer text = {0};
  if (format->key)
    add_json(&text, format, program, project);
  else
    add_toml(&text, program, project);
  fprintf(stderr, "Add this to %s:\n", format->file);
  puts(buffer_string(&text));
  buffer_free(&text);
  return EXIT_SUCCESS;
}
