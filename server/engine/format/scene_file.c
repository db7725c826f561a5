#include "engine/format/scene_file.h"

#include "base/spelling.h"
#include "engine/format/json_file.h"
#include "engine/format/path.h"
#include "engine/format/reader.h"

static json_t *member(const json_t *object, const char *name) {
  const char *key;
  json_t *value;
  json_object_foreach ((json_t *)object, key, value)
    if (spelling_same(key, name)) return value;
  return NULL;
}

/* A copy's children are paired with its prefab's, for which the reader needs them all at once. */
static bool take_all(JsonList *list, json_t *array, Error *error) {
  while (json_list_has_more(list)) {
    json_t *element = json_list_take(list, NULL, NULL, error);
    if (!element) return false;
    json_array_append_new(array, element);
  }
  return true;
}

static bool read_entities(Reader *reader, JsonList *list, Entity parent, Error *error) {
  while (json_list_has_more(list)) {
    JsonList place = *list, children;
    json_t *json = json_list_take(list, "children", &children, error);
    if (!json) return false;
    Entity entity = NO_ENTITY;
    bool ok = (!member(json, "prefab") || take_all(&children, member(json, "children"), error)) &&
              (reader_entity(reader, json, parent, NO_ENTITY, &entity, error) ||
               json_list_locate_error(&place, error));
    json_decref(json);
    if (!ok || !read_entities(reader, &children, entity, error)) return false;
  }
  return true;
}

static World *finish(Reader *reader, bool ok) {
  reader_finish(reader, ok ? WORLD_ROOT : NO_ENTITY);
  if (!ok) world_destroy(reader->world);
  return ok ? reader->world : NULL;
}

World *scene_file_read(const Engine *engine, const Content *prefabs, const char *path,
                       Buffer *bytes, uint32_t next_id, Error *error) {
  JsonList entities;
  json_t *json = json_file_split(path, bytes, "entities", &entities, error);
  if (!json) return NULL;
  Reader reader = {world_create(engine), prefabs, .keeps_unknown = true};
  bool ok = (reader_scene(&reader, json, error) || error_within(error, "%.300s: ", path)) &&
            read_entities(&reader, &entities, WORLD_ROOT, error);
  json_decref(json);
  if (world_holds_copies(reader.world)) reader.next_id = MAX(reader.next_id, next_id);
  World *world = finish(&reader, ok);
  if (world) world->scene.next_id = MAX(world->scene.next_id, next_id);
  return world;
}

/* A new reference to the file's `entity`, or to the file less its own keys where it is a bare one.
 * NULL where it is neither. */
static json_t *entity_in(const json_t *file) {
  if (member(file, "entity")) return json_incref(member(file, "entity"));
  json_t *bare = json_object(), *value;
  bool is_entity = false;
  const char *key;
  json_object_foreach ((json_t *)file, key, value) {
    is_entity |= key_set_find(&entity_keys, key, NULL) >= 0;
    if (!spelling_same(key, "format") && strcmp(key, "$schema") != 0)
      json_object_set(bare, key, value);
  }
  if (is_entity) return bare;
  json_decref(bare);
  return NULL;
}

static bool read_prefab(Reader *reader, const char *name, const json_t *file, Error *error) {
  World *world = reader->world;
  if (!format_check(member(file, "format"), error)) return false;
  json_t *entity = entity_in(file);
  if (!entity)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "a prefab's file is an entity, such as {\"components\": […]}, and this has no "
                     "entity.");
  Entity top;
  bool is_read = reader_entity(reader, entity, WORLD_ROOT, NO_ENTITY, &top, error);
  json_decref(entity);
  if (!is_read) return false;
  if (!entity_node(world, top)->name)
    entity_set(world, top, ENTITY_NAME, value_text(text_of(world->texts, path_last_name(name))));
  return true;
}

World *prefab_file_read(const Engine *engine, const Content *prefabs, const char *path,
                        const char *name, const json_t *file, Error *error) {
  Reader reader = {world_create(engine), prefabs, .keeps_unknown = true, .needs_prefabs = true};
  return finish(&reader,
                read_prefab(&reader, name, file, error) || error_within(error, "%.300s: ", path));
}

static void each_copy(const json_t *entity, void (*visit)(void *, const char *), void *context) {
  const json_t *prefab = member(entity, "prefab"), *children = member(entity, "children");
  if (json_string_length(prefab)) visit(context, json_string_value(prefab));
  for (size_t i = 0; i < json_array_size(children); i++)
    each_copy(json_array_get(children, i), visit, context);
}

void prefab_file_each_copy(const json_t *file, void (*visit)(void *context, const char *name),
                           void *context) {
  json_t *entity = entity_in(file);
  each_copy(entity, visit, context);
  json_decref(entity);
}
