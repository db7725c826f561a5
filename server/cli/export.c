/* diorama export: project_export, to a file anywhere. */
#include "export/export.h"

#include <libgen.h>
#include <stdio.h>

#include "cli/cli.h"
#include "cli/host.h"
#include "project/files/folder.h"

/* A Folder's write leaves the old file or the whole new one. */
static bool write_export(const char *path, const Buffer *file, Error *error) {
  char *directory = memory_copy_string(path);
  const char *name = path_last_name(path);
  Folder folder;
  bool is_open = folder_open(&folder, dirname(directory), error);
  free(directory);
  if (!is_open) return false;
  Buffer old = {0};
  bool is_free =
      !folder_stamp(&folder, name).exists ||
      (folder_read(&folder, name, &old, NULL, error) &&
       (export_recognise(&old) ||
        error_set(error, ERROR_CONFLICT,
                  "%.300s is there already, and is no export, so it was left alone.", path)));
  bool ok = is_free && folder_write(&folder, name, file->bytes, file->length, error);
  buffer_free(&old);
  folder_close(&folder);
  return ok;
}

static void print_warnings(Buffer *text) {
  json_t *reply = json_loads(buffer_string(text), 0, NULL), *warning;
  size_t index;
  json_array_foreach (json_object_get(reply, "warnings"), index, warning)
    fprintf(stderr, "warning: %s\n", json_string_value(warning));
  json_decref(reply);
}

int command_export(char **words) {
  const char *folder = ".", *out = NULL, *scene = NULL, *title = NULL;
  const char *bots = NULL, *until = NULL, *think = NULL, *score = NULL, *every = NULL;
  bool has_undo = false, is_zip;
  const Option options[] = {{"DIR", .value = &folder},
                            {"--out", .value = &out, .required = true},
                            {"--scene", .value = &scene},
                            {"--title", .value = &title},
                            {"--undo", .flag = &has_undo},
                            {"--bots", .value = &bots},
                            {"--until", .value = &until},
                            {"--think", .value = &think},
                            {"--score", .value = &score},
                            {"--every", .value = &every},
                            {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  Error error;
  Host host;
  if (!export_check_path(out, &is_zip, &error) || !host_open(&host, folder, &error))
    return cli_fail(&error);
  json_t *arguments = json_pack("{ss* ss* ss sb sb ss* ss*}", "scene", scene, "title", title,
                                "path", is_zip ? "game.zip" : "game.html", "undo", has_undo,
                                "attach", true, "think", think, "every", every);
  if (until) json_object_set_new(arguments, "until", cli_make_list(until, true));
  cli_add_bots(arguments, bots, score);
  Reply reply;
  bool ok = host_call(&host, "project_export", arguments, &reply) &&
            write_export(out, &reply.media, &reply.error);
  host_close(&host);
  if (ok) {
    print_warnings(&reply.text);
    printf("Wrote %s: %zu bytes.\n", out, reply.media.length);
  }
  int status = ok ? EXIT_SUCCESS : cli_fail(&reply.error);
  reply_free(&reply);
  return status;
}
