/* diorama new: a project with one scene, and a guide for the agent that works on it. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/host.h"
#include "project/template.h"

#define GUIDE_PATH "AGENTS.md"

static const char guide[] =
    "# Working on this game\n\n"
    "This folder is a Diorama project. Work on it through the tools of the MCP server `diorama`, "
    "or\n"
    "from a shell with `diorama call TOOL 'JSON'`. `help` is the manual: read the topic "
    "`quickstart`\n"
    "first, and search the rest with `query`.\n\n"
    "1. **Edit.** `asset_write` writes scripts, pictures and sounds, all as text. `scene_edit` "
    "changes\n"
    "   a scene, and `scene_save` writes its file.\n"
    "2. **Check.** `scene_check` finds names that lead nowhere. Look at a `screenshot`.\n"
    "3. **Play.** `game_start`, then `game_step` with `acts`, `until` and `watch`. `game_explain` "
    "says\n"
    "   why a value changed. After a fix, `game_start` with `replay` and `toFrame` takes you back "
    "there.\n"
    "4. **Solve.** `game_solve` proves that the game can be won, or finds where a player gets "
    "stuck.\n"
    "5. **Test.** `test_save` keeps a run in Tests/. Call `test_run` after every change.\n\n"
    "Before you call it done, read the help topic `finishing`. `project_export` makes the web "
    "page.\n"
    "Leave `.diorama/` alone: it holds the unsaved edits and the runs.\n";

static bool make_folders(char *path, Error *error) {
  for (char *end = path; *end;) {
    end = string_find_or_end(end + 1, '/');
    char next = *end;
    *end = '\0';
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
      return error_set(error, ERROR_IO, "Can't make the folder \"%.300s\": %s.", path,
                       strerror(errno));
    *end = next;
  }
  return true;
}

static bool call_tool(Host *host, const char *tool, json_t *arguments, Error *error) {
  Reply reply;
  bool succeeded = host_call(host, tool, arguments, &reply);
  *error = reply.error;
  reply_free(&reply);
  return succeeded;
}

static bool create(Arena *arena, const char *folder, const char *template, Error *error) {
  const char *scene = template ? template_find(arena, template, error) : "Main";
  if (!scene) return false;
  if (access(arena_format(arena, "%s/" SETTINGS_PATH, folder), F_OK) == 0)
    return error_set(error, ERROR_CONFLICT,
                     "\"%.300s\" is a project already. The tool scene_create adds a scene to it.",
                     folder);
  Host host;
  if (!make_folders(arena_string(arena, folder), error) || !host_open(&host, folder, error))
    return false;
  const char *settings =
      arena_format(arena, "{\n  \"format\": 1,\n  \"startScene\": \"%s\"\n}\n", scene);
  bool ok = call_tool(&host, "scene_create",
                      json_pack("{ss ss?}", "scene", scene, "template", template), error) &&
            call_tool(&host, "asset_write",
                      json_pack("{ss ss}", "path", SETTINGS_PATH, "text", settings), error);
  if (ok && access(arena_format(arena, "%s/" GUIDE_PATH, folder), F_OK) != 0)
    ok = call_tool(&host, "asset_write", json_pack("{ss ss}", "path", GUIDE_PATH, "text", guide),
                   error);
  host_close(&host);
  ok = ok && cli_write_schemas(folder, error);
  if (ok)
    printf("Made the project %s, with the scene %s. `diorama serve %s` serves it.\n", folder, scene,
           folder);
  return ok;
}

int command_new(char **words) {
  const char *folder = NULL, *template = NULL;
  const Option options[] = {
      {"DIR", .value = &folder, .required = true}, {"--template", .value = &template}, {0}};
  if (!cli_parse(words, options)) return EXIT_USAGE;
  Arena arena = {0};
  Error error;
  bool ok = create(&arena, folder, template, &error);
  arena_free(&arena);
  return ok ? EXIT_SUCCESS : cli_fail(&error);
}
