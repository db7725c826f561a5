/* diorama schema: the files with which an editor completes and checks scenes and prefabs. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/embedded.h"
#include "cli/cli.h"
#include "cli/scene_schema.h"
#include "components/registry.h"

extern const EmbeddedFiles embedded_editor;

static const char *text_of_file(const char *name) {
  return embedded_find(&embedded_editor, name)->bytes;
}

static bool write_text(const char *path, const char *text, Error *error) {
  return cli_write_file(path, &(Buffer){.bytes = (char *)text, .length = strlen(text)}, error);
}

/* Settings that are there are the user's, comments and all, and stay as they are. */
static bool write_settings(Arena *arena, const char *folder, Error *error) {
  const char *path = arena_format(arena, "%s/.vscode/settings.json", folder);
  struct stat status;
  if (lstat(path, &status) == 0) {
    fprintf(stderr, "%s was left as it is. For VS Code to use the schemas, it needs:\n%s", path,
            text_of_file("settings.json"));
    return true;
  }
  mkdir(arena_format(arena, "%s/.vscode", folder), 0777); /* the write reports a failure */
  return write_text(path, text_of_file("settings.json"), error);
}

bool cli_write_schemas(const char *folder, Error *error) {
  Arena arena = {0};
  Buffer scene = {0};
  scene_schema_write(&scene, text_of_file("scene.schema.json"), &component_registry);
  bool ok = cli_write_file(arena_format(&arena, "%s/scene.schema.json", folder), &scene, error) &&
            write_text(arena_format(&arena, "%s/prefab.schema.json", folder),
                       text_of_file("prefab.schema.json"), error) &&
            write_settings(&arena, folder, error);
  buffer_free(&scene);
  arena_free(&arena);
  return ok;
}

int command_schema(char **words) {
  const char *folder = ".";
  if (!cli_parse(words, (const Option[]){{"DIR", .value = &folder}, {0}})) return EXIT_USAGE;
  Error error;
  if (!*folder) folder = ".";
  if (!cli_write_schemas(folder, &error)) return cli_fail(&error);
  printf("Wrote scene.schema.json and prefab.schema.json in %s.\n", folder);
  return EXIT_SUCCESS;
}
