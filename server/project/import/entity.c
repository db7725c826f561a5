/* Writing the scene's JSON. */
#include <inttypes.h>

#include "engine/world/world.h"
#include "project/import/importer.h"

json_t *import_scene(Importer *importer, const char *name) {
  json_t *scene = json_pack("{sis[]}", "format", 1, "entities");
  array_push(&importer->result->scenes, (ImportedScene){name, scene});
  return scene;
}

json_t *import_entity(Importer *importer, json_t *siblings, const char *name) {
  if (++importer->entity_count > MAX_ENTITIES)
    import_fail(importer, ERROR_LIMIT,
                "%.200s has more layers and objects than the %d entities that an import may make.",
                importer->map.path, MAX_ENTITIES);
  json_t *entity = json_object();
  if (*name) json_object_set_new(entity, "name", json_string(name));
  json_array_append_new(siblings, entity);
  return entity;
}

static json_t *array_in(json_t *object, const char *key) {
  if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
  return json_object_get(object, key);
}

json_t *import_children(json_t *entity) { return array_in(entity, "children"); }

json_t *import_find_component(const json_t *entity, const char *type) {
  size_t index;
  json_t *component;
  json_array_foreach (json_object_get(entity, "components"), index, component)
    if (strcmp(element_text((Element){component}, "type"), type) == 0) return component;
  return NULL;
}

json_t *import_component(json_t *entity, const char *type) {
  json_t *component = import_find_component(entity, type);
  if (component) return component;
  component = json_pack("{ss}", "type", type);
  json_array_append_new(array_in(entity, "components"), component);
  return component;
}

json_t *import_line(Buffer *line) {
  json_t *text = json_stringn(line->bytes, line->length);
  buffer_free(line);
  return text;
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

void import_set_look(json_t *component, Color tint, Vec2 parallax) {
  import_set_color(component, "tint", tint);
  if (!vec2_equal(parallax, vec2(1, 1))) import_set_vector(component, "parallax", parallax);
}
