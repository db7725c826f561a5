/* diorama call: any tool, from a shell. */
#include <stdio.h>

#include "cli/cli.h"
#include "cli/host.h"

static json_t *read_arguments(const char *text, Error *error) {
  json_error_t fault;
  json_t *json = strcmp(text, "-") == 0 ? json_loadf(stdin, JSON_DECODE_ANY, &fault)
                                        : json_loads(text, JSON_DECODE_ANY, &fault);
  if (!json)
    error_fill(error, ERROR_INVALID_ARGUMENT,
               "The arguments are not JSON: %s, at line %d, column %d. Quote them as in "
               "'{\"scene\": \"Duel\"}'.",
               fault.text, fault.line, fault.column);
  return json;
}

static bool save_picture(const char *path, const Buffer *picture, Error *error) {
  if (!picture->length)
    return error_set(error, ERROR_INVALID_ARGUMENT, "The reply has no picture for %s.", path);
  return cli_write_file(path, picture, error);
}

int command_call(char **words) {
  const char *tool = NULL, *text = "{}", *folder = ".", *picture = NULL;
  const Option options[] = {{"TOOL", .value = &tool, .required = true},
                            {"JSON", .value = &text},
                            {"--project", .value = &folder},
                            {"--picture", .value = &picture},
                            {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;

  Host host;
  Reply reply = {0};
  json_t *arguments = read_arguments(text, &reply.error);
  bool succeeded = arguments && host_open(&host, folder, &reply.error);
  if (succeeded) {
    succeeded = host_call(&host, tool, json_incref(arguments), &reply);
    host_close(&host);
  } else {
    call_format_error(&reply.text, &reply.error);
  }
  puts(buffer_string(&reply.text));
  if (succeeded && picture && !save_picture(picture, &reply.media, &reply.error)) {
    cli_fail(&reply.error);
    succeeded = false;
  } else if (reply.media.length && !picture) {
    fputs("diorama: The reply has a picture; --picture FILE would keep it.\n", stderr);
  }
  json_decref(arguments);
  reply_free(&reply);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
