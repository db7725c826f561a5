#include "engine/format/writer.h"

#include "engine/format/prefab_match.h"
#include "engine/format/reader.h"

typedef struct {
  JsonWriter *json;
  const Content *prefabs;
  const World *world;
  const World *own_prefab; /* the one being written, which must not hold copies of itself */
  Buffer label;
} Writer;

void value_write_exact(JsonWriter *writer, const char *key, const World *world, Value value) {
  if (value.kind == VALUE_TEXT)
    write_chars(writer, key, world_chars(world, value.text), text_length(world->texts, value.text));
  else
    value_write(writer, key, world, value);
}

static void write_label(Writer *writer, const char *key) {
  write_chars(writer->json, key, buffer_string(&writer->label), writer->label.length);
  writer->label.length = 0;
}

/* A bit for each property to write. */
static uint32_t own_properties(const World *world, const Component *component, Original original) {
  Fields properties = component_type(world, component)->properties;
  uint32_t own = 0, maybe = world->game ? UINT32_MAX : component_meta(world, component->id)->set;
  for (uint32_t i = 0; i < properties.count; i++)
    if ((maybe & (1U << i)) && property_is_own(original, world, component, &properties.items[i]))
      own |= 1U << i;
  return own;
}

/* A component takes one line, unless it has rows of text, which a diff should show one by one. */
static bool fits_one_line(Fields properties, uint32_t own) {
  for (uint32_t i = 0; i < properties.count; i++) {
    Kind kind = properties.items[i].kind;
    if ((own & (1U << i)) && (kind == KIND_LINES || kind == KIND_DATA)) return false;
  }
  return true;
}

/* The component's type is in `label`. */
static void write_component(Writer *writer, const char *key, const Component *component,
                            uint32_t own, bool is_added) {
  const World *world = writer->world;
  const ComponentType *type = component_type(world, component);
  write_object(writer->json, key);
  if (fits_one_line(type->properties, own)) write_on_one_line(writer->json);
  if (type != &unknown_type) write_label(writer, "type");
  writer->label.length = 0;
  if (is_added) write_boolean(writer->json, "added", true);
  for (uint32_t i = 0; i < type->properties.count; i++) {
    const Field *property = &type->properties.items[i];
    if (own & (1U << i))
      value_write_exact(writer->json, property->key, world,
                        component_get(world, component, property));
  }
  unknown_write(writer->json, world->texts, component_meta(world, component->id)->unknown);
  write_object_end(writer->json);
}

static void write_components(Writer *writer, Entity entity, Original original) {
  const World *world = writer->world;
  bool is_copy = original.world || original.is_missing, is_open = false;
  each_component (component, world, entity) {
    const ComponentType *type = component_type(world, component);
    const ComponentMeta *note = component_meta(world, component->id);
    uint32_t own = own_properties(world, component, original);
    bool is_inherited = original_component(original, world, component);
    if (type->is_system || (is_inherited && !own && (!note->unknown || type == &unknown_type)))
      continue;
    if (!is_open) write_array(writer->json, "components");
    is_open = true;
    buffer_add_string(&writer->label, type->name);
    if (is_copy && type->repeats && note->origin > 1)
      buffer_format(&writer->label, "#%d", note->origin);
    write_component(writer, NULL, component, own,
                    is_copy && type->repeats && type != &unknown_type && !note->origin);
  }
  if (is_open) write_array_end(writer->json);
}

static bool has_copy_of(const World *world, Entity entity, uint32_t type, uint16_t origin) {
  each_component (component, world, entity)
    if (component_id_type(component->id) == type &&
        component_meta(world, component->id)->origin == origin)
      return true;
  return false;
}

/* Closes an array, or takes it back if nothing was written since `start`. */
static bool end_unless_empty(JsonWriter *json, JsonMark start) {
  bool has_items = json->needs_comma;
  if (has_items)
    write_array_end(json);
  else
    write_undo(json, start);
  return has_items;
}

static bool write_removed_components(Writer *writer, Entity entity, Original original) {
  JsonMark start = write_mark(writer->json);
  write_array(writer->json, "components");
  uint16_t seen[MAX_TYPES] = {0};
  each_component (component, original.world, original.entity) {
    uint32_t type = component_id_type(component->id);
    if (has_copy_of(writer->world, entity, type, ++seen[type])) continue;
    component_print_label(&writer->label, original.world, component);
    write_label(writer, NULL);
  }
  return end_unless_empty(writer->json, start);
}

static bool write_removed_children(Writer *writer, Entity entity, Original original) {
  Map present = {0};
  each_child (child, writer->world, entity) {
    uint32_t origin = entity_node(writer->world, child)->origin;
    if (origin) map_set(&present, origin, 1);
  }
  JsonMark start = write_mark(writer->json);
  write_array(writer->json, "children");
  each_child (child, original.world, original.entity) {
    if (map_get(&present, child.id)) continue;
    origin_print(&writer->label, (Original){.world = original.world, .entity = child});
    write_label(writer, NULL);
  }
  map_free(&present);
  return end_unless_empty(writer->json, start);
}

static bool is_reordered(const Writer *writer, Entity entity, Original original) {
  Entity previous = NO_ENTITY;
  each_child (child, writer->world, entity) {
    if (entity_node(writer->world, child)->prefab) continue;
    Entity next = original_below(writer->prefabs, writer->world, child, original).entity;
    if (!next.slot) continue;
    if (previous.slot && entity_compare_order(original.world, previous, next) > 0) return true;
    previous = next;
  }
  return false;
}

static void write_departures(Writer *writer, Entity entity, Original original) {
  JsonMark start = write_mark(writer->json);
  write_object(writer->json, "removed");
  write_on_one_line(writer->json);
  bool has_components = write_removed_components(writer, entity, original);
  if (write_removed_children(writer, entity, original) || has_components)
    write_object_end(writer->json);
  else
    write_undo(writer->json, start);
  if (is_reordered(writer, entity, original)) write_boolean(writer->json, "reordered", true);
}

static void write_entity(Writer *writer, const char *key, Entity entity, Original of_parent) {
  const World *world = writer->world;
  const Node *node = entity_node(world, entity);
  Original original = {0};
  if (!world->game) original = original_below(writer->prefabs, world, entity, of_parent);
  if (original.world && original.world == writer->own_prefab) original = (Original){0};
  write_object(writer->json, key);
  write_number(writer->json, "id", entity.id);
  if (node->prefab && (original.world || original.is_missing)) {
    write_string(writer->json, "prefab", world_chars(world, node->prefab));
  } else if (original.world) {
    origin_print(&writer->label, original);
    write_label(writer, "origin");
  }
  for (EntityKey own = 0; own < ENTITY_KEY_COUNT; own++)
    if (key_is_own(original, world, entity, own))
      value_write_exact(writer->json, entity_fields[own].key, world,
                        entity_get(world, entity, own));
  unknown_write(writer->json, world->texts, node->unknown);
  if (original.world) write_departures(writer, entity, original);
  write_components(writer, entity, original);
  if (node->child_count) {
    write_array(writer->json, "children");
    each_child (child, world, entity) write_entity(writer, NULL, child, original);
    write_array_end(writer->json);
  }
  write_object_end(writer->json);
}

static void write_top(Writer writer, const char *key, Entity entity, Original of_parent) {
  write_entity(&writer, key, entity, of_parent);
  buffer_free(&writer.label);
}

void entity_write(JsonWriter *writer, const char *key, const Content *prefabs, const World *world,
                  Entity entity) {
  write_top((Writer){writer, prefabs, .world = world}, key, entity,
            original_of(prefabs, world, entity_parent(world, entity)));
}

void entity_write_alone(JsonWriter *writer, const char *key, const Content *prefabs,
                        const World *world, Entity entity) {
  write_top((Writer){writer, prefabs, .world = world}, key, entity, (Original){0});
}

void component_write_own(JsonWriter *json, const char *key, const Content *prefabs,
                         const World *world, const Component *component) {
  Writer writer = {json, prefabs, .world = world};
  Original original = original_of(prefabs, world, component->entity);
  buffer_add_string(&writer.label, component_type(world, component)->name);
  write_component(&writer, key, component, own_properties(world, component, original), false);
  buffer_free(&writer.label);
}

static bool holds_steps(const json_t *step) {
  const char *key;
  json_t *value;
  json_object_foreach ((json_t *)step, key, value)
    if (json_is_object(json_array_get(value, 0))) return true;
  return false;
}

/* A step takes one line, unless it has steps of its own. */
static void write_steps(JsonWriter *json, const char *key, const json_t *value) {
  if (json_is_object(json_array_get(value, 0))) {
    write_array(json, key);
    for (size_t i = 0; i < json_array_size(value); i++)
      write_steps(json, NULL, json_array_get(value, i));
    write_array_end(json);
  } else if (json_is_object(value)) {
    json_t *member;
    write_object(json, key);
    if (!holds_steps(value)) write_on_one_line(json);
    json_object_foreach ((json_t *)value, key, member) write_steps(json, key, member);
    write_object_end(json);
  } else {
    write_json(json, key, value);
  }
}

static void write_scripts(JsonWriter *json, const World *world) {
  if (!world->scripts.count) return;
  write_object(json, "scripts");
  array_each (script, &world->scripts) {
    json_t *steps = json_from_text(world->texts, script->steps);
    write_steps(json, world_chars(world, script->name), steps);
    json_decref(steps);
  }
  write_object_end(json);
}

void scene_write(Buffer *out, const Content *prefabs, const World *world) {
  JsonWriter json = {.out = out, .pretty = true};
  Writer writer = {&json, prefabs, .world = world};
  const Scene *scene = &world->scene;
  write_object(&json, NULL);
  write_number(&json, "format", FILE_FORMAT);
  if (scene->next_id > 1 && !lookup_id(world, scene->next_id - 1).slot)
    write_number(&json, "nextId", scene->next_id);
  if (scene->on_load) write_string(&json, "onLoad", world_chars(world, scene->on_load));
  if (scene->on_tick) write_string(&json, "onTick", world_chars(world, scene->on_tick));
  unknown_write(&json, world->texts, scene->unknown);
  write_array(&json, "entities");
  each_child (entity, world, WORLD_ROOT) write_entity(&writer, NULL, entity, (Original){0});
  write_array_end(&json);
  write_scripts(&json, world);
  write_object_end(&json);
  buffer_add_char(out, '\n');
  buffer_free(&writer.label);
}

void prefab_write(Buffer *out, const Content *prefabs, const World *world, Entity entity,
                  const char *name) {
  JsonWriter json = {.out = out, .pretty = true};
  write_object(&json, NULL);
  write_number(&json, "format", FILE_FORMAT);
  write_top((Writer){&json, prefabs, world, .own_prefab = prefab_find(prefabs, name, NULL).world},
            "entity", entity, (Original){0});
  write_object_end(&json);
  buffer_add_char(out, '\n');
}
