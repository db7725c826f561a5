/* The scene reader. Whatever it takes is written in a form that reads back as the same bytes, and
 * survives being deleted and restored by the record of changes. */
#include "components/registry.h"
#include "engine/edit/change.h"
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "project/asset_file.h"
#include "tests/fuzz/fuzz.h"

static const char *const prefab_files[][2] = {
    {"Prefabs/Orc.prefab.json",
     "{\"entity\": {\"components\": [{\"type\": \"Health\", \"max\": 8}, \"Trigger\", \"Trigger\","
     " \"Odd\"], \"children\": [{\"name\": \"Label\", \"components\": [\"Text\"]}, {}, {}]}}"},
    {"Prefabs/Camp.prefab.json", "{\"entity\": {\"children\": [{\"prefab\": \"Orc\"}]}}"},
};

static Content *make_prefabs(const Engine *engine) {
  Content *content = content_create();
  for (size_t i = 0; i < COUNT_OF(prefab_files); i++)
    content_add_file(engine, content, prefab_files[i][0],
                     &(Buffer){(char *)prefab_files[i][1], strlen(prefab_files[i][1])});
  content_read_prefabs(engine, content);
  return content;
}

static World *read_scene(const Engine *engine, const Content *prefabs, const void *data,
                         size_t size) {
  Buffer bytes = {0};
  Error error = {0};
  buffer_add(&bytes, data, size);
  World *world = scene_file_read(engine, prefabs, "Fuzz.scene.json", &bytes, 0, &error);
  require(world || (error.code && strstr(error.message, "Fuzz.scene.json")));
  buffer_free(&bytes);
  return world;
}

static void require_text(const Content *prefabs, const World *world, Buffer *expected) {
  Buffer text = {0};
  scene_write(&text, prefabs, world);
  require(strcmp(buffer_string(&text), buffer_string(expected)) == 0);
  buffer_free(&text);
}

static void delete_and_restore(const Content *prefabs, World *world) {
  NameCounts counts = {0};
  name_counts_build(&counts, world);
  Edit edit = {world, prefabs, .counts = &counts};
  edit_begin(&edit);
  while (world->state.entities) change_delete(&edit, entity_first_child(world, WORLD_ROOT));
  edit_roll_back(&edit);
  edit_free(&edit);
  name_counts_free(&counts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Engine *engine; /* made once, since it costs more than most inputs */
  static Content *prefabs;
  if (!engine) {
    engine = engine_create(&component_registry);
    prefabs = make_prefabs(engine);
  }
  World *world = read_scene(engine, prefabs, data, size);
  if (world) {
    Buffer text = {0};
    scene_write(&text, prefabs, world);
    World *again = read_scene(engine, prefabs, text.bytes, text.length);
    require(again);
    require_text(prefabs, again, &text);
    delete_and_restore(prefabs, world);
    require_text(prefabs, world, &text);
    world_destroy(again);
    buffer_free(&text);
  }
  world_destroy(world);
  return 0;
}
