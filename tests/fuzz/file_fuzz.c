/* Any bytes, as a file of a project that is checked, tested, played and renamed in. The first byte
 * chooses which file. */
#include <sys/stat.h>

#include "tests/fuzz/calls.h"

static const char *const paths[] = {"project.json",  "B.scene.json",         "Tests/T.test.json",
                                    "Tables/T.csv",  "Tables/T.json",        "Scripts/S.json",
                                    "Scripts/S.lua", "Prefabs/P.prefab.json"};

static const char lines[] =
    "scene_check {}\n"
    "test_run {}\n"
    "game_start {\"scene\": \"B\"}\n"
    "game_step {\"frames\": 3}\n"
    "scene_edit {\"scene\": \"A\", \"ops\": [{\"op\": \"rename\", \"what\": \"entity\","
    " \"from\": \"Boss\", \"to\": \"Big, Bad\", \"everywhere\": true}]}\n"
    "scene_edit {\"scene\": \"A\", \"ops\": [{\"op\": \"rename\", \"what\": \"team\","
    " \"from\": \"Red\", \"to\": \"Green\", \"everywhere\": true}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!size) return 0;
  const char *path = paths[*data % COUNT_OF(paths)];
  char *folder = scratch_create();
  Buffer parent = {0};
  buffer_format(&parent, "%s/%.*s", folder, (int)strcspn(path, "/"), path);
  require(!strchr(path, '/') || mkdir(buffer_string(&parent), S_IRWXU) == 0);
  buffer_free(&parent);
  scratch_write(folder, path, data + 1, size - 1);
  call_lines(folder, lines, strlen(lines));
  return 0;
}
