/* Any bytes, as each kind of asset that an export's bundle holds in a form of its own. The player
 * reads only what the same version wrote, so the rule is that this reads back as it was. */
#include "components/registry.h"
#include "export/bundle.h"
#include "project/asset_file.h"
#include "tests/fuzz/fuzz.h"

static Buffer write_bundle(const Engine *engine, const Content *content) {
  Buffer text = {0};
  bundle_write(&(JsonWriter){.out = &text}, NULL, engine, content);
  return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const paths[] = {"Tables/A.csv", "Tables/B.json", "Scripts/A.json",
                                      "Assets/a.sprite.json", "Assets/a.json"};
  static Engine *engine; /* made once, since it costs more than most inputs */
  if (!engine) engine = engine_create(&component_registry);
  Content *content = content_create();
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    Buffer bytes = {0};
    buffer_add(&bytes, data, size);
    Asset *asset = asset_parse(engine, paths[i], &bytes);
    if (asset->kind == ASSET_MEDIA ? asset->sprite_sheet != NULL : !asset->problem)
      content_add(content, asset);
    asset_release(asset);
  }
  Buffer text = write_bundle(engine, content);
  json_t *json = json_loadb(text.bytes, text.length, 0, NULL);
  require(json);
  Content *read = bundle_read(engine, json);
  Buffer again = write_bundle(engine, read);
  require(buffer_equal(&text, &again));
  buffer_free(&again);
  content_release(read);
  json_decref(json);
  buffer_free(&text);
  content_release(content);
  return 0;
}
