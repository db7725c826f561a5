#include "engine/format/reader.h"

#include "engine/format/prefab_match.h"
#include "engine/reflect/field.h"

/* An object's members by their place in a KeySet, without nulls, and those that have no place. */
typedef struct {
  const json_t *known[FILE_KEY_COUNT];
  json_t *unknown;
} Members;

static void keep_member(Members *members, const char *key, const json_t *value) {
  if (!members->unknown) members->unknown = json_object();
  json_object_set(members->unknown, key, (json_t *)value);
}

static bool sort_members(const Reader *reader, const KeySet *keys, const json_t *json,
                         Members *members, Error *error) {
  *members = (Members){0};
  if (!json_is_object(json))
    return error_set(error, ERROR_INVALID_ARGUMENT, "%s is a JSON object, in braces.", keys->owner);
  const char *key;
  json_t *value;
  json_object_foreach ((json_t *)json, key, value) {
    int index = key_set_find(keys, key, NULL);
    if (index < 0 && !reader->keeps_unknown) return key_set_find(keys, key, error) >= 0;
    if (index < 0)
      keep_member(members, key, value);
    else if (members->known[index])
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "\"%s\" is given twice, once as \"%.100s\". Keep one of the two.",
                       keys->names[index], key);
    else if (!json_is_null(value))
      members->known[index] = value;
  }
  return true;
}

bool entity_locate_error(const World *world, Entity entity, Error *error) {
  Buffer path = {0};
  entity_print_path(&path, world, entity);
  error_prepend(error, "%.300s: ", buffer_string(&path));
  buffer_free(&path);
  return false;
}

static bool parse_whole_number(Texts *texts, const char *key, const json_t *json, uint32_t *number,
                               Error *error) {
  static const Field whole = {.kind = KIND_INTEGER, .has_min = true};
  Value value;
  if (!field_parse(texts, &whole, json, &value, error)) return error_within(error, "%s: ", key);
  *number = (uint32_t)value.number;
  return true;
}

static bool read_id(Reader *reader, const json_t *json, Entity entity, Error *error) {
  uint32_t id;
  if (!parse_whole_number(reader->world->texts, "id", json, &id, error)) return false;
  if (id && reader->slot_by_written_id) map_set(reader->slot_by_written_id, id, entity.slot);
  if (id >= reader->lowest_id && id <= MAX_WRITTEN_ID)
    map_set(&reader->id_by_slot, entity.slot, id);
  return true;
}

static bool read_keys(Reader *reader, Members *members, Entity entity, Error *error) {
  World *world = reader->world;
  for (EntityKey key = 0; key < ENTITY_KEY_COUNT; key++) {
    Value value;
    if (!members->known[key]) continue;
    if (field_parse(world->texts, &entity_fields[key], members->known[key], &value, error))
      entity_set(world, entity, key, value);
    else if (reader_keeps_bad_values(reader))
      keep_member(members, entity_fields[key].key, members->known[key]);
    else
      return error_within(error, "%s: ", entity_fields[key].key);
  }
  return !members->known[FILE_KEY_ID] ||
         read_id(reader, members->known[FILE_KEY_ID], entity, error);
}

static void remove_components(World *world, Entity entity, const json_t *labels) {
  /* All are found first, since removing one would change what the next label means. */
  Array(Component *) parts = {0};
  for (size_t i = 0; i < json_array_size(labels); i++) {
    const char *label = json_string_value(json_array_get(labels, i));
    Component *component = label ? component_with_label(world, entity, label) : NULL;
    if (component) array_push(&parts, component);
  }
  array_each (component, &parts)
    if ((*component)->entity.slot) component_remove(world, *component);
  array_free(&parts);
}

static bool check_shapes(const Members *members, Error *error) {
  const json_t *removed = members->known[FILE_KEY_REMOVED];
  const json_t *children = members->known[FILE_KEY_CHILDREN];
  size_t lists = json_is_array(json_object_get(removed, "components")) +
                 json_is_array(json_object_get(removed, "children"));
  if (removed && (!json_is_object(removed) || json_object_size(removed) != lists))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"removed\" lists what a copy leaves out of its prefab, as in "
                     "{\"components\": [\"Health\"], \"children\": [\"Label\"]}.");
  return !children || json_is_array(children) ||
         error_set(error, ERROR_INVALID_ARGUMENT, "\"children\" is an array of entities.");
}

/* What only a prefab gives a meaning waits, with the unknown keys, until the prefab is back. */
static void keep_unknown(World *world, Members *members, Entity entity, Original original) {
  for (FileKey key = FILE_KEY_ORIGIN; original.is_missing && key <= FILE_KEY_REORDERED; key++)
    if (members->known[key]) keep_member(members, entity_keys.names[key], members->known[key]);
  if (members->unknown)
    entity_node(world, entity)->unknown = json_to_text(world->texts, members->unknown);
}

static bool read_children(Reader *reader, const Members *members, Entity entity, Original original,
                          Error *error);

static bool overlay(Reader *reader, Members *members, Entity entity, Original original,
                    Error *error) {
  World *world = reader->world;
  if (!read_keys(reader, members, entity, error) || !check_shapes(members, error))
    return entity_locate_error(world, entity, error);
  keep_unknown(world, members, entity, original);
  remove_components(world, entity, json_object_get(members->known[FILE_KEY_REMOVED], "components"));
  const json_t *components = members->known[FILE_KEY_COMPONENTS];
  if (components && !reader_components(reader, components, entity, original, error))
    return entity_locate_error(world, entity, error);
  return read_children(reader, members, entity, original, error);
}

static bool overlay_json(Reader *reader, const json_t *json, Entity entity, Original original,
                         Error *error) {
  Members members;
  bool ok = sort_members(reader, &entity_keys, json, &members, error)
                ? overlay(reader, &members, entity, original, error)
                : entity_locate_error(reader->world, entity, error);
  json_decref(members.unknown);
  return ok;
}

bool reader_overlay(Reader *reader, const json_t *json, Entity entity, Error *error) {
  return overlay_json(reader, json, entity, original_of(reader->prefabs, reader->world, entity),
                      error);
}

typedef struct {
  Entity parent, before;
  Original of_parent;
  bool is_settled; /* the parent's inherited children are all matched */
} Place;

/* What a new entity is a copy of: its prefab, or the child of its parent's that it stands for. */
static bool find_original(const Reader *reader, const Members *members, Place place,
                          Original *original, Error *error) {
  Original of_parent = place.of_parent;
  const json_t *prefab = members->known[FILE_KEY_PREFAB];
  *original = (Original){.is_missing = of_parent.is_missing};
  if (prefab && !json_is_string(prefab))
    return error_set(error, ERROR_INVALID_ARGUMENT, "\"prefab\" is the name of a prefab.");
  if (json_string_length(prefab)) {
    *original = prefab_find(reader->prefabs, json_string_value(prefab),
                            reader->needs_prefabs ? error : NULL);
    return !original->is_missing || !reader->needs_prefabs;
  }
  if (of_parent.world && !place.is_settled && members->known[FILE_KEY_ORIGIN])
    *original = origin_find(of_parent, members->known[FILE_KEY_ORIGIN]);
  return true;
}

static bool make(Reader *reader, Members *members, Place place, Entity *made, Error *error) {
  World *world = reader->world;
  Original original;
  if (!find_original(reader, members, place, &original, error)) return false;
  *made = original.world ? original_copy(world, place.parent, place.before, original, error)
                         : entity_create(world, place.parent, place.before, 0, error);
  if (!made->slot) return false;
  const json_t *origin = members->known[FILE_KEY_ORIGIN];
  if (json_string_length(members->known[FILE_KEY_PREFAB])) {
    Node *node = entity_node(world, *made);
    node->prefab = text_of(world->texts, json_string_value(members->known[FILE_KEY_PREFAB]));
    node->origin = 0;
  } else if (origin && place.of_parent.world && !original.world) {
    /* Its original has left the prefab. What the copy said of it stays, under the old name. */
    entity_set(world, *made, ENTITY_NAME, value_text(origin_name(world->texts, origin)));
  } else if (origin && !original.world && !original.is_missing) {
    keep_member(members, "origin", origin);
  }
  return overlay(reader, members, *made, original, error);
}

static bool make_json(Reader *reader, const json_t *json, Place place, Entity *made, Error *error) {
  Members members;
  *made = NO_ENTITY;
  bool ok = sort_members(reader, &entity_keys, json, &members, error) &&
            make(reader, &members, place, made, error);
  json_decref(members.unknown);
  if (ok || made->slot) return ok;
  const char *name = json_string_value(json_object_get(json, "name"));
  if (name) error_prepend(error, "%.100s: ", name);
  return !entity_is_root(place.parent) && entity_locate_error(reader->world, place.parent, error);
}

bool reader_entity(Reader *reader, const json_t *json, Entity parent, Entity before, Entity *made,
                   Error *error) {
  if (!reader->next_id) reader->next_id = reader->world->scene.next_id;
  Place place = {parent, before, original_of(reader->prefabs, reader->world, parent)};
  return make_json(reader, json, place, made, error);
}

/* Whether its children's origins ever named a prefab's. Elsewhere "origin" is an unknown key. */
static bool had_original(const World *world, const Members *members, Entity entity) {
  if (!members->known[FILE_KEY_ORIGIN]) return false;
  for (; !entity_is_root(entity); entity = entity_parent(world, entity))
    if (entity_node(world, entity)->prefab) return true;
  return false;
}

static bool read_children(Reader *reader, const Members *members, Entity entity, Original original,
                          Error *error) {
  World *world = reader->world;
  const json_t *children = members->known[FILE_KEY_CHILDREN];
  const json_t *removed = json_object_get(members->known[FILE_KEY_REMOVED], "children");
  if (!json_array_size(children) && !removed) return true;
  PrefabMatch match;
  prefab_match_children(&match, world, entity, children, removed);
  bool follows_prefab =
      !original.is_missing && (original.world || had_original(world, members, entity));
  bool ok = true;
  for (size_t i = 0; ok && i < json_array_size(children); i++) {
    const json_t *json = json_array_get(children, i);
    Entity *child = &match.listed[i];
    if (child->slot)
      ok = overlay_json(reader, json, *child,
                        original_below(reader->prefabs, world, *child, original), error);
    else if (!follows_prefab || !origin_has_no_overrides(json))
      ok = make_json(reader, json, (Place){entity, NO_ENTITY, original, .is_settled = true}, child,
                     error);
  }
  if (ok) prefab_match_reorder(&match, json_is_true(members->known[FILE_KEY_REORDERED]));
  prefab_match_free(&match);
  return ok;
}

static void renumber(World *world, Entity entity, uint32_t id) {
  entity_node(world, entity)->id = id;
  map_set(&world->slot_by_id, id, entity.slot);
  each_component (component, world, entity) component->entity.id = id;
}

Entity reader_finish(Reader *reader, Entity top) {
  World *world = reader->world;
  uint32_t next_id = reader->next_id ? reader->next_id : world->scene.next_id;
  Entities unnumbered = {0};
  each_inside (entity, world, top)
    if (!entity_is_root(entity)) map_set(&world->slot_by_id, entity.id, 0);
  each_inside (entity, world, top) {
    uint32_t id = map_get(&reader->id_by_slot, entity.slot);
    if (id && !map_get(&world->slot_by_id, id)) {
      renumber(world, entity, id);
      next_id = MAX(next_id, id + 1);
    } else if (!entity_is_root(entity)) {
      array_push(&unnumbered, entity);
    }
  }
  array_each (entity, &unnumbered) renumber(world, *entity, next_id++);
  world->scene.next_id = next_id;
  world->state.tree_version++;
  array_free(&unnumbered);
  map_free(&reader->id_by_slot);
  return entity_in_slot(world, top.slot);
}

bool format_check(const json_t *format, Error *error) {
  if (!format || json_is_null(format)) return true;
  double number =
      json_is_string(format) ? strtod(json_string_value(format), NULL) : json_number_value(format);
  if (number > FILE_FORMAT)
    return error_set(error, ERROR_REFUSED,
                     "its format is %g, which is newer than this program's format %d. Open it with "
                     "a newer Diorama.",
                     number, FILE_FORMAT);
  return number == FILE_FORMAT ||
         error_set(error, ERROR_INVALID_ARGUMENT, "\"format\" must be %d.", FILE_FORMAT);
}

bool script_parse(const World *world, const char *name, const json_t *steps, Text *text,
                  Error *error) {
  if (!*name) return error_set(error, ERROR_INVALID_ARGUMENT, "A script needs a name.");
  if (!json_is_array(steps))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "The script \"%.100s\" must be an array of steps.", name);
  *text = json_to_text(world->texts, steps);
  return true;
}

bool slot_parse(Texts *texts, const char *key, const json_t *json, Text *script, Error *error) {
  *script = text_of(texts, json_string_value(json));
  return !json || json_is_null(json) || json_is_string(json) ||
         error_set(error, ERROR_INVALID_ARGUMENT, "\"%s\" is the name of a script.", key);
}

static bool read_scripts(World *world, const json_t *scripts, Error *error) {
  if (scripts && !json_is_object(scripts) && !(json_is_array(scripts) && !json_array_size(scripts)))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"scripts\" is an object with an array of steps for each name.");
  const char *name;
  json_t *steps;
  json_object_foreach ((json_t *)scripts, name, steps) {
    SceneScript script = {.name = text_of(world->texts, name)};
    if (!script_parse(world, name, steps, &script.steps, error)) return false;
    array_push(&world->scripts, script);
  }
  return true;
}

static bool read_scene_members(Reader *reader, const Members *members, Error *error) {
  World *world = reader->world;
  Scene *scene = &world->scene;
  const json_t *const *known = members->known;
  uint32_t next_id = 0;
  if (!format_check(known[SCENE_KEY_FORMAT], error) ||
      (known[SCENE_KEY_NEXT_ID] &&
       !parse_whole_number(world->texts, "nextId", known[SCENE_KEY_NEXT_ID], &next_id, error)) ||
      !slot_parse(world->texts, "onLoad", known[SCENE_KEY_ON_LOAD], &scene->on_load, error) ||
      !slot_parse(world->texts, "onTick", known[SCENE_KEY_ON_TICK], &scene->on_tick, error) ||
      !read_scripts(world, known[SCENE_KEY_SCRIPTS], error))
    return false;
  reader->next_id = MAX(scene->next_id, MIN(next_id, MAX_ID - MAX_ENTITIES));
  scene->unknown = json_to_text(world->texts, members->unknown);
  const json_t *entities = known[SCENE_KEY_ENTITIES];
  if (entities && !json_is_array(entities))
    return error_set(error, ERROR_INVALID_ARGUMENT, "\"entities\" is an array of entities.");
  Entity made;
  for (size_t i = 0; i < json_array_size(entities); i++)
    if (!reader_entity(reader, json_array_get(entities, i), WORLD_ROOT, NO_ENTITY, &made, error))
      return false;
  return true;
}

bool reader_scene(Reader *reader, const json_t *json, Error *error) {
  Members members;
  bool ok = sort_members(reader, &scene_keys, json, &members, error) &&
            read_scene_members(reader, &members, error);
  json_decref(members.unknown);
  return ok;
}
