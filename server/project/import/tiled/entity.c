/* Writing the scene's JSON. */
#include <inttypes.h>

#include "engine/world/world.h"
#include "project/import/tiled/importer.h"

json_t *import_entity(Importer *importer, json_t *siblings, const char *name) {
  if (++importer->entity_count > MAX_ENTITIES)
    import_fail(importer, ERROR_LIMIT,
                "%.200s has more layers and objects than the %d entities that a scene may have.",
                importer->map.path, MAX_ENTITIES);
  json_t *entity = json_object();
  if (*name) json_object_set_new(entity, "name", json_string(name));
  json_array_append_new(siblings, entity);
  return entity;
}

json_t *import_component(json_t *entity, const char *type) {
  if (!json_object_get(entity, "components"))
    json_object_set_new(entity, "components", json_array());
  json_t *components = json_object_get(entity, "components"), *component;
  size_t index;
  json_array_foreach (components, index, component)
    if (strcmp(json_string_value(json_object_get(component, "type")), type) == 0) return component;
  component = json_pack("{ss}", "type", type);
  json_array_append_new(components, component);
  return component;
}

/* A billionth of a tile is nothing to see, and rounding to it drops the noise of the sums. */
static double tidy(double number) { return round(number * 1e9) / 1e9 + 0.0; }

json_t *import_vector(Vec2 vector) { return json_pack("[ff]", tidy(vector.x), tidy(vector.y)); }

void import_set_vector(json_t *object, const char *key, Vec2 vector) {
  json_object_set_new(object, key, import_vector(vector));
}

json_t *import_color(Color color) { return json_sprintf("#%08" PRIX32, color); }

void import_set_color(json_t *object, const char *key, Color color) {
  json_object_set_new(object, key, import_color(color));
}

Color inherited_tint(Inherited inherited, double opacity) {
  Color tint = 0;
  inherited.tint[3] *= opacity;
  for (int i = 0; i < 4; i++)
    tint = tint << 8 | (Color)round(255 * MIN(MAX(inherited.tint[i], 0), 1));
  return tint;
}

json_t *import_sprite(Importer *importer, json_t *entity, Picture picture, Rect crop, Vec2 size) {
  json_t *sprite = import_component(entity, "Sprite");
  json_object_set_new(sprite, "image", json_string(picture.asset));
  json_object_set_new(sprite, "order", json_integer(importer->order));
  import_set_vector(sprite, "size", import_units(importer, size));
  if (picture.transparent) import_set_color(sprite, "transparent", picture.transparent);
  if (!vec2_equal(rect_size(crop), picture.size)) {
    import_set_vector(sprite, "cropAt", crop.min);
    import_set_vector(sprite, "cropSize", rect_size(crop));
  }
  return sprite;
}
