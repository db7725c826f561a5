#include "run/stable_name.h"

/* With more siblings, counting equal names would slow every replay of the act, and the id has to
 * do. */
enum { MOST_SIBLINGS = 256 };

static const char *const entity_keys[] = {"entity", "to", "from"};

static Entities find_all_at_path(World *world, const char *path, size_t length) {
  Entities found = {0};
  lookup_all_nearest(world, WORLD_ROOT, text_intern(world->texts, path, length), &found);
  return found;
}

static Entity find_numbered(World *world, const char *name) {
  const char *mark = strrchr(name, '#');
  if (name[0] != '/' || !mark || mark[-1] == '/') return NO_ENTITY;
  if (lookup_entity(world, name, NULL).slot) return NO_ENTITY; /* a name may hold a "#" */
  char *end;
  size_t number = strtoull(mark + 1, &end, 10);
  if (*end || !number) return NO_ENTITY;
  Entities found = find_all_at_path(world, name, (size_t)(mark - name));
  Entity entity = number <= found.count ? found.items[number - 1] : NO_ENTITY;
  array_free(&found);
  return entity;
}

static json_t *id_of(Entity entity) { return json_sprintf("#%u", entity.id); }

static json_t *stable_name_of(World *world, Entity entity) {
  Buffer path = {0};
  entity_print_path(&path, world, entity);
  Entity named = lookup_entity(world, buffer_string(&path), NULL);
  if (!named.slot &&
      entity_node(world, entity_parent(world, entity))->child_count <= MOST_SIBLINGS) {
    Entities found = find_all_at_path(world, path.bytes, path.length);
    for (size_t i = 0; i < found.count; i++)
      if (entity_equal(found.items[i], entity)) buffer_format(&path, "#%zu", i + 1);
    array_free(&found);
    named = find_numbered(world, buffer_string(&path));
  }
  json_t *name = entity_equal(named, entity) ? json_string(buffer_string(&path)) : NULL;
  buffer_free(&path);
  return name ? name : id_of(entity);
}

void stable_names_make(World *world, json_t *object) {
  for (size_t i = 0; i < COUNT_OF(entity_keys); i++) {
    const json_t *name = json_object_get(object, entity_keys[i]);
    Entity entity = name ? lookup_entity_json(world, name, NULL) : NO_ENTITY;
    if (entity.slot && !entity_is_root(entity))
      json_object_set_new(object, entity_keys[i], stable_name_of(world, entity));
  }
}

void stable_names_resolve(World *world, json_t *object) {
  for (size_t i = 0; i < COUNT_OF(entity_keys); i++) {
    const char *name = json_string_value(json_object_get(object, entity_keys[i]));
    Entity entity = name ? find_numbered(world, name) : NO_ENTITY;
    if (entity.slot) json_object_set_new(object, entity_keys[i], id_of(entity));
  }
}
