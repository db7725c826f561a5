#include "engine/edit/edit.h"

#include "base/spelling.h"
#include "engine/format/writer.h"
#include "engine/game/game.h"
#include "engine/reflect/field.h"
#include "engine/steps/script.h"

typedef struct {
  Edit *edit;
  World *world;
  const json_t *json;
  EditResult *result;
  Error *error;
} Operation;

/* NULL where it is absent or null. */
static json_t *given(const Operation *op, const char *key) {
  json_t *value = json_object_get(op->json, key);
  return json_is_null(value) ? NULL : value;
}

static const char *need_string(const Operation *op, const char *key) {
  const char *string = json_string_value(given(op, key));
  if (!string) error_fill(op->error, ERROR_INVALID_ARGUMENT, "It needs \"%s\", a string.", key);
  return string;
}

static Entity need_entity(const Operation *op, const char *key) {
  if (given(op, key)) return lookup_entity_json(op->world, given(op, key), op->error);
  error_fill(op->error, ERROR_INVALID_ARGUMENT, "It needs \"%s\": a name, a path or an id.", key);
  return NO_ENTITY;
}

static Component *need_component(const Operation *op) {
  Entity entity = need_entity(op, "entity");
  const char *name = entity.slot ? need_string(op, "component") : NULL;
  if (!name) return NULL;
  Component *kept = entity_has(op->world, entity, unknown_type.index)
                        ? component_with_label(op->world, entity, name)
                        : NULL;
  if (kept && component_type(op->world, kept) == &unknown_type) return kept;
  return lookup_component(op->world, entity, name, op->error);
}

static bool find_parent(const Operation *op, Entity *parent) {
  const char *name = json_string_value(given(op, "parent"));
  if (name && (!*name || strcmp(name, "/") == 0))
    *parent = WORLD_ROOT;
  else if (given(op, "parent"))
    *parent = need_entity(op, "parent");
  return parent->slot;
}

/* `index` is the place that the entity will have. `moved` is the entity, if it exists already. */
static bool find_before(const Operation *op, Entity parent, Entity moved, Entity *before) {
  const World *world = op->world;
  *before = NO_ENTITY;
  if (!given(op, "index")) return true;
  bool is_sibling = moved.slot && entity_node(world, moved)->parent == parent.slot;
  size_t others = entity_node(world, parent)->child_count - is_sibling;
  json_int_t index = json_integer_value(given(op, "index"));
  if (index < 0 || (size_t)index > others)
    return error_set(op->error, ERROR_INVALID_ARGUMENT,
                     "index is %" JSON_INTEGER_FORMAT ", and must be from 0 to %zu here. Without "
                     "one, the entity goes last.",
                     index, others);
  if ((size_t)index == others) return true;
  *before = entity_child_at(world, parent, (size_t)index);
  if (is_sibling && entity_compare_order(world, moved, *before) <= 0)
    *before = entity_next_sibling(world, *before);
  return true;
}

/* entity_create */

static json_t *own_keys(const json_t *operation) {
  static const char *const others[] = {"op", "parent", "index", "copyOf", "preset"};
  json_t *keys = json_copy((json_t *)operation);
  for (size_t i = 0; i < COUNT_OF(others); i++) json_object_del(keys, others[i]);
  return keys;
}

/* What the new entity starts from, before its own keys. Zero is nothing. */
typedef struct {
  json_t *json;
  Entity original; /* of a `copyOf` */
} Pattern;

static bool find_pattern(const Operation *op, Entity *parent, Pattern *pattern) {
  *pattern = (Pattern){0};
  if (!!given(op, "copyOf") + !!given(op, "preset") + !!given(op, "prefab") > 1)
    return error_set(op->error, ERROR_INVALID_ARGUMENT,
                     "Give only one of copyOf, preset and prefab.");
  if (!given(op, "copyOf")) {
    pattern->json = json_incref(given(op, "preset"));
    return true;
  }
  Entity original = need_entity(op, "copyOf");
  if (!original.slot) return false;
  *parent = entity_parent(op->world, original);
  Buffer text = {0};
  entity_write_alone(&(JsonWriter){.out = &text}, NULL, op->edit->prefabs, op->world, original);
  *pattern = (Pattern){json_parse_written(buffer_string(&text)), original};
  buffer_free(&text);
  return true;
}

static bool read_new(const Operation *op, Pattern pattern, Entity parent, Entity before) {
  World *world = op->world;
  /* A copy may keep what its original keeps; what a client writes must all be understood. */
  Reader reader = {world, op->edit->prefabs, .keeps_unknown = true,
                   .lowest_id = world->scene.next_id};
  Entity made = NO_ENTITY;
  bool ok = !pattern.json || reader_entity(&reader, pattern.json, parent, before, &made, op->error);
  Copy copy = {COPY_OF_ENTITY, world, world, op->edit->prefabs, .warnings = &op->edit->warnings};
  if (ok && pattern.original.slot) copy_pair(&copy, pattern.original, made);
  json_t *keys = own_keys(op->json);
  reader.keeps_unknown = false;
  reader.needs_prefabs = true;
  Map written_ids = {0};
  reader.slot_by_written_id = &written_ids;
  ok = ok && (pattern.json ? reader_overlay(&reader, keys, made, op->error)
                           : reader_entity(&reader, keys, parent, before, &made, op->error));
  json_decref(keys);
  copy_drop_deleted(&copy);
  op->result->entity = made = reader_finish(&reader, made);
  copy_retarget(&copy);
  if (ok && !pattern.original.slot) {
    if (written_ids.count) retarget_written_ids(world, made, &written_ids);
    retarget_prefab_copies(world, op->edit->prefabs, made, &op->edit->warnings);
  }
  map_free(&written_ids);
  if (ok)
    change_created(op->edit, made);
  else if (made.slot)
    entity_delete(world, made);
  return ok;
}

static bool create_entity(const Operation *op) {
  Entity parent = WORLD_ROOT, before;
  Pattern pattern;
  bool ok = find_pattern(op, &parent, &pattern) && find_parent(op, &parent) &&
            find_before(op, parent, NO_ENTITY, &before) && read_new(op, pattern, parent, before);
  json_decref(pattern.json);
  return ok;
}

/* entity_update */

static bool update_place(const Operation *op, Entity *entity) {
  Entity old_parent = entity_parent(op->world, *entity), parent = old_parent, before;
  if (!find_parent(op, &parent) || !find_before(op, parent, *entity, &before)) return false;
  if (entity_equal(parent, old_parent) && !given(op, "index")) return true;
  *entity = change_move(op->edit, *entity, parent, before, op->error);
  return entity->slot;
}

static bool update_entity(const Operation *op) {
  Entity entity = need_entity(op, "entity");
  if (!entity.slot) return false;
  for (EntityKey key = 0; key < ENTITY_KEY_COUNT; key++) {
    const Field *field = &entity_fields[key];
    Value value;
    if (!given(op, field->key)) continue;
    if (!field_parse(op->world->texts, field, given(op, field->key), &value, op->error))
      return error_within(op->error, "%s: ", field->key);
    if (key == ENTITY_NAME)
      edit_rename_entity(op->edit, entity, value, op->result);
    else
      change_key(op->edit, entity, key, value);
  }
  if (!update_place(op, &entity)) return false;
  op->result->entity = entity;
  return true;
}

static bool delete_entity(const Operation *op) {
  Entity entity = need_entity(op, "entity");
  if (entity.slot) op->result->deleted = change_delete(op->edit, entity);
  return entity.slot;
}

/* Components */

/* `kept` holds the component's unknown keys, from which a null takes one out. */
static bool parse_values(const Operation *op, const ComponentType *type, json_t *kept,
                         PropertyValues *values) {
  const char *key;
  json_t *value;
  bool unknown;
  values->given = 0;
  json_object_foreach (given(op, "values"), key, value) {
    if (!property_values_add(values, op->world->texts, type, key, value, &unknown, op->error))
      return false;
    if (!unknown || (json_is_null(value) && json_object_del(kept, key) == 0)) continue;
    /* A component as entity_get showed it may be sent back. */
    const char *text = json_string_value(value);
    if (strcmp(key, "type") == 0 && text && spelling_same(text, type->name)) continue;
    return type_find_property(type, key, op->error);
  }
  return true;
}

static void set_values(const Operation *op, Component *component, const PropertyValues *values) {
  Fields properties = component_type(op->world, component)->properties;
  for (size_t i = 0; i < properties.count; i++)
    if (values->given & (1U << i))
      change_property(op->edit, component, &properties.items[i], values->values[i]);
  op->result->entity = component->entity;
  op->result->component = component;
}

static bool add_component(const Operation *op) {
  World *world = op->world;
  Entity entity = need_entity(op, "entity");
  const char *name = entity.slot ? need_string(op, "component") : NULL;
  const ComponentType *type = name ? registry_find(world->engine->registry, name, op->error) : NULL;
  PropertyValues values;
  if (!type || !parse_values(op, type, NULL, &values)) return false;
  if (!type->repeats && entity_has(world, entity, type->index)) {
    error_fill(op->error, ERROR_CONFLICT,
               "it has a %s already, and can have only one. component_set changes that one.",
               type->name);
    return entity_locate_error(world, entity, op->error);
  }
  Component *component = component_add(world, entity, type, NULL);
  change_added(op->edit, component);
  set_values(op, component, &values);
  return true;
}

static bool set_component(const Operation *op) {
  World *world = op->world;
  Component *component = need_component(op);
  if (!component) return false;
  if (component_type(world, component) == &unknown_type)
    return error_set(op->error, ERROR_REFUSED,
                     "This program has no component \"%.100s\", so it only keeps what the file "
                     "says of it. component_remove takes it away.",
                     component_type_name(world, component));
  Text unknown = component_meta(world, component->id)->unknown;
  json_t *kept = unknown ? json_from_text(world->texts, unknown) : NULL;
  PropertyValues values;
  bool ok = parse_values(op, component_type(world, component), kept, &values);
  Text still_unknown = json_to_text(world->texts, kept);
  json_decref(kept);
  if (!ok) return false;
  change_unknown(op->edit, component->entity, component, still_unknown);
  set_values(op, component, &values);
  return true;
}

static bool remove_component(const Operation *op) {
  Component *component = need_component(op);
  if (component) change_remove(op->edit, component);
  return component;
}

static bool set_tiles(const Operation *op) {
  Entity entity = need_entity(op, "entity");
  return entity.slot &&
         edit_tiles(op->edit, entity, given(op, "at"), given(op, "rows"), op->result, op->error);
}

/* The scene */

static bool set_script(const Operation *op) {
  World *world = op->world;
  const char *name = need_string(op, "name");
  if (!name) return false;
  Text text = text_of(world->texts, name), steps = 0;
  if (given(op, "steps") && !script_parse(world, name, given(op, "steps"), &steps, op->error))
    return false;
  if (steps && script_is_null(world->texts, text))
    return error_set(op->error, ERROR_INVALID_ARGUMENT,
                     "\"" NULL_SCRIPT "\" stands for no script, so none can have that name.");
  if (steps && !script_check(world->engine, name, world_chars(world, steps), op->error))
    return false;
  Nearest nearest = {.wanted = name};
  bool exists = steps;
  array_each (script, &world->scripts) exists |= script->name == text;
  if (!exists) {
    array_each (script, &world->scripts) nearest_offer(&nearest, world_chars(world, script->name));
    error_fill(op->error, ERROR_NOT_FOUND,
               "The scene has no script \"%.100s\" to delete; `steps` would make one.", name);
    return nearest_explain(&nearest, op->error);
  }
  change_script(op->edit, text, steps, SIZE_MAX);
  op->result->script = text;
  return true;
}

static bool set_scene(const Operation *op) {
  for (SceneKey slot = SCENE_KEY_ON_LOAD; slot <= SCENE_KEY_ON_TICK; slot++) {
    const char *key = scene_keys.names[slot];
    const json_t *json = json_object_get(op->json, key);
    Text script;
    if (!slot_parse(op->world->texts, key, json, &script, op->error)) return false;
    if (json) change_slot(op->edit, slot, script);
  }
  return true;
}

static bool rename_name(const Operation *op) {
  static const NameKind kinds[] = {NAMES_TEAM, NAMES_MESSAGE, NAMES_CARD_KIND, NAMES_FLAG,
                                   NAMES_VARIABLE};
  const char *what = need_string(op, "what");
  const char *from = what ? need_string(op, "from") : NULL;
  const char *to = from ? need_string(op, "to") : NULL;
  if (!to) return false;
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (spelling_same(what, name_kind_name(kinds[i])))
      return edit_rename(op->edit, kinds[i], from, to, op->result, op->error);
  if (!spelling_same(what, name_kind_name(NAMES_ENTITY)))
    return error_set(op->error, ERROR_INVALID_ARGUMENT,
                     "A %.20s is a file of the whole project, so its rename needs `everywhere`: "
                     "true, and a `scene`.",
                     what);
  Entity entity = need_entity(op, "from");
  if (entity.slot)
    edit_rename_entity(op->edit, entity, value_text(text_of(op->world->texts, to)), op->result);
  return entity.slot;
}

static const struct {
  const char *name;
  bool (*apply)(const Operation *op);
} operations[] = {
    {"entity_create", create_entity}, {"entity_update", update_entity},
    {"entity_delete", delete_entity}, {"component_add", add_component},
    {"component_set", set_component}, {"component_remove", remove_component},
    {"tiles_set", set_tiles},         {"script_set", set_script},
    {"scene_set", set_scene},         {"rename", rename_name},
};

bool edit_apply(Edit *edit, const json_t *operation, EditResult *result, Error *error) {
  *result = (EditResult){0};
  Operation op = {edit, edit->world, operation, result, error};
  const char *name = need_string(&op, "op");
  if (!name) return false;
  for (size_t i = 0; i < COUNT_OF(operations); i++)
    if (strcmp(operations[i].name, name) == 0) return operations[i].apply(&op);
  return error_set(error, ERROR_INVALID_ARGUMENT, "There is no operation \"%.100s\".", name);
}

bool edit_replay(World *world, const json_t *list, Error *error) {
  Edit edit = {world, .prefabs = world->game->content};
  edit_begin(&edit);
  bool ok = true;
  for (size_t i = 0; ok && i < json_array_size(list); i++) {
    EditResult result;
    ok = edit_apply(&edit, json_array_get(list, i), &result, error);
    array_free(&result.rewrote);
  }
  edit_free(&edit);
  return ok;
}
