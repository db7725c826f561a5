#include "engine/edit/change.h"

#include <assert.h>

#include "engine/format/writer.h"
#include "engine/game/budget.h"

void edit_begin(Edit *edit) {
  assert(edit->world && !edit->change_count);
  if (edit->world->game) budget_begin_frame(edit->world->game);
  edit->next_id = edit->world->scene.next_id;
  edit->log = (JsonWriter){.out = &edit->changes};
  write_array(&edit->log, NULL);
}

const char *edit_changes(Edit *edit) {
  memcpy(buffer_reserve(&edit->changes, 1), "]", 2);
  return edit->changes.bytes;
}

void edit_roll_back(Edit *edit) {
  Edit reverse = {edit->world, edit->prefabs, .counts = edit->counts};
  edit_begin(&reverse);
  changes_apply(&reverse, edit_changes(edit), true);
  edit_free(&reverse);
  edit->world->scene.next_id = edit->next_id;
}

void edit_free(Edit *edit) {
  buffer_free(&edit->changes);
  buffer_free(&edit->label);
  array_free(&edit->touched);
  array_free(&edit->touched_scripts);
  array_free(&edit->lost);
  array_free(&edit->renamed);
  array_free(&edit->warnings);
}

/* Opens a change's record, and returns its writer; or NULL where nothing is recorded. */
static JsonWriter *record(Edit *edit, const char *op, Entity entity, const Component *component) {
  edit->change_count++;
  if (edit->world->game) return NULL;
  JsonWriter *log = &edit->log;
  write_object(log, NULL);
  write_string(log, "op", op);
  if (!entity.slot) return log;
  write_number(log, "entity", entity.id);
  if (entity_node(edit->world, entity)->name)
    write_string(log, "name", entity_name(edit->world, entity));
  if (!component) return log;
  edit->label.length = 0;
  component_print_label(&edit->label, edit->world, component);
  write_string(log, "component", buffer_string(&edit->label));
  return log;
}

/* Keeping the name counts. */

static void note_removed(Edit *edit, NameKind kind, Text name) {
  const RemovedName *last = edit->lost.count ? &array_last(&edit->lost) : NULL;
  if (!last || last->kind != kind || last->name != name)
    array_push(&edit->lost, (RemovedName){kind, name});
}

static void note_removed_entity(Edit *edit, Text name) {
  if (edit->counts && name_counts_uses(edit->counts, edit->world, NAMES_ENTITY, name))
    note_removed(edit, NAMES_ENTITY, name);
}

static Text uncount(void *context, const Reference *reference) {
  Edit *edit = context;
  if (reference->declares) note_removed(edit, reference->kind, reference->name);
  name_counts_add(edit->counts, edit->world, reference, -1);
  return reference->name;
}

static void uncount_component(Edit *edit, Component *component) {
  if (edit->counts) references_in_component(edit->world, component, (Visitor){uncount, edit});
}

static void count_component(Edit *edit, Component *component, uint32_t properties) {
  if (!edit->counts) return;
  references_in_component(edit->world, component,
                          name_counts_visitor(&(NameCounter){edit->counts, edit->world, 1}));
  array_push(&edit->touched, (EditedComponent){component->entity, component->id, properties});
}

/* Values. A state is a value, and whether it is the entity's own. */

typedef struct {
  Value value;
  bool is_own;
} State;

static void write_rows(JsonWriter *log, const char *key, const World *world, const Text *rows,
                       size_t count) {
  write_array(log, key);
  for (size_t i = 0; i < count; i++) write_string(log, NULL, world_chars(world, rows[i]));
  write_array_end(log);
}

/* Only the rows that differ, so that one tile of a big map is a small change. */
static void write_splice(JsonWriter *log, const World *world, Text from, Text to) {
  TextSpan old = text_items(world->texts, from), new = text_items(world->texts, to);
  size_t head = 0, tail = 0, shared = MIN(old.count, new.count);
  while (head < shared && old.items[head] == new.items[head]) head++;
  while (head + tail < shared && old.items[old.count - 1 - tail] == new.items[new.count - 1 - tail])
    tail++;
  write_number(log, "row", (double)head);
  write_rows(log, "from", world, old.items + head, old.count - head - tail);
  write_rows(log, "to", world, new.items + head, new.count - head - tail);
}

static void record_set(Edit *edit, Entity entity, const Component *component, const Field *field,
                       State from, State to) {
  if (from.is_own == to.is_own && value_equal(from.value, to.value)) return;
  JsonWriter *log = record(edit, "set", entity, component);
  if (!log) return;
  write_string(log, "key", field->key);
  if (field->kind == KIND_LINES && from.is_own && to.is_own) {
    write_splice(log, edit->world, from.value.text, to.value.text);
  } else {
    value_write_exact(log, "from", edit->world, from.value);
    value_write_exact(log, "to", edit->world, to.value);
  }
  if (!from.is_own || !to.is_own) write_string(log, "default", to.is_own ? "from" : "to");
  write_object_end(log);
}

static State key_state(Original original, const World *world, Entity entity, EntityKey key) {
  return (State){entity_get(world, entity, key), key_is_own(original, world, entity, key)};
}

void change_key(Edit *edit, Entity entity, EntityKey key, Value value) {
  assert(entity_exists(edit->world, entity));
  World *world = edit->world;
  Original original = original_of(edit->prefabs, world, entity);
  State from = key_state(original, world, entity, key);
  if (key == ENTITY_NAME) note_removed_entity(edit, from.value.text);
  if (!edit->is_replaying)
    change_unknown(edit, entity, NULL,
                   unknown_without(world->texts, entity_node(world, entity)->unknown, NULL,
                                   &entity_fields[key]));
  key_assign(original, world, entity, key, value);
  record_set(edit, entity, NULL, &entity_fields[key], from,
             key_state(original, world, entity, key));
}

static State property_state(Original original, const World *world, const Component *component,
                            const Field *property) {
  return (State){component_get(world, component, property),
                 property_is_own(original, world, component, property)};
}

/* A property that has come to equal the one that it follows is no longer set apart from it. A file
 * could not say otherwise, and a document must behave as it will after it is saved and read. */
static void rejoin_followers(Edit *edit, Original original, Component *component,
                             uint32_t were_apart) {
  World *world = edit->world;
  Fields properties = component_type(world, component)->properties;
  for (size_t i = 0; i < properties.count; i++) {
    const Field *follower = &properties.items[i];
    if (!follower->follows || property_is_own(original, world, component, follower)) continue;
    property_assign(original, world, component, follower, NO_VALUE);
    Value value = component_get(world, component, follower);
    if (were_apart & (1U << i))
      record_set(edit, component->entity, component, follower, (State){value, true},
                 (State){value, false});
  }
}

static uint32_t followers_apart(Original original, const World *world, const Component *component) {
  Fields properties = component_type(world, component)->properties;
  uint32_t apart = 0;
  for (size_t i = 0; i < properties.count; i++)
    if (properties.items[i].follows &&
        property_is_own(original, world, component, &properties.items[i]))
      apart |= 1U << i;
  return apart;
}

void change_property(Edit *edit, Component *component, const Field *property, Value value) {
  World *world = edit->world;
  Original original = original_of(edit->prefabs, world, component->entity);
  assert((size_t)(property - component_type(world, component)->properties.items) < MAX_PROPERTIES);
  uint32_t bit = 1U << (property - component_type(world, component)->properties.items);
  uint32_t apart = followers_apart(original, world, component) & ~bit;
  State from = property_state(original, world, component, property);
  if (!edit->is_replaying)
    change_unknown(edit, component->entity, component,
                   unknown_without(world->texts, component_meta(world, component->id)->unknown,
                                   component_type(world, component), property));
  uncount_component(edit, component);
  property_assign(original, world, component, property, value);
  count_component(edit, component, bit);
  State to = property_state(original, world, component, property);
  /* A record that is played back has the rejoining as a change of its own. */
  if (edit->is_replaying && property->follows) {
    to.is_own = value.kind;
    from.is_own |= !value.kind;
  }
  record_set(edit, component->entity, component, property, from, to);
  if (!edit->is_replaying && !world->game) rejoin_followers(edit, original, component, apart);
}

static void record_texts(Edit *edit, JsonWriter *log, Text from, Text to, bool is_json) {
  const World *world = edit->world;
  const Text texts[] = {from, to};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    const char *key = i ? "to" : "from", *chars = world_chars(world, texts[i]);
    if (texts[i] && is_json)
      write_raw(log, key, chars, text_length(world->texts, texts[i]));
    else
      write_string(log, key, texts[i] ? chars : NULL);
  }
  write_object_end(log);
}

void change_unknown(Edit *edit, Entity entity, Component *component, Text unknown) {
  Text *kept = component ? &component_meta(edit->world, component->id)->unknown
                         : &entity_node(edit->world, entity)->unknown;
  if (*kept == unknown) return;
  JsonWriter *log = record(edit, "keep", entity, component);
  if (log) record_texts(edit, log, *kept, unknown, true);
  *kept = unknown;
}

/* Entities. */

static void write_place(JsonWriter *log, const World *world, Entity entity) {
  Entity next = entity_next_sibling(world, entity);
  write_number(log, "parent", entity_parent(world, entity).id);
  if (next.slot) write_number(log, "before", next.id);
}

static void record_entity(Edit *edit, const char *op, Entity entity) {
  JsonWriter *log = record(edit, op, entity, NULL);
  if (!log) return;
  write_place(log, edit->world, entity);
  entity_write(log, "data", edit->prefabs, edit->world, entity);
  write_object_end(log);
}

void change_created(Edit *edit, Entity entity) {
  record_entity(edit, "create", entity);
  each_inside (inner, edit->world, entity)
    each_component (component, edit->world, inner) count_component(edit, component, UINT32_MAX);
}

size_t change_delete(Edit *edit, Entity entity) {
  assert(entity_exists(edit->world, entity) && !entity_is_root(entity));
  World *world = edit->world;
  record_entity(edit, "delete", entity);
  each_inside (inner, world, entity) {
    char id[16];
    int length = snprintf(id, sizeof id, "#%u", inner.id);
    note_removed_entity(edit, text_find(world->texts, id, (size_t)length));
    note_removed_entity(edit, entity_node(world, inner)->name);
    each_component (component, world, inner) uncount_component(edit, component);
  }
  return entity_delete(world, entity);
}

/* Deletes the entity and makes it again elsewhere, with the same ids and every value its own. */
static Entity move_out_of_copy(Edit *edit, Entity entity, Entity parent, Entity before,
                               Error *error) {
  World *world = edit->world;
  Entity old_parent = entity_parent(world, entity), old_next = entity_next_sibling(world, entity);
  if (!entity_reparent(world, entity, parent, before, error)) return NO_ENTITY;
  entity_reparent(world, entity, old_parent, old_next, NULL);
  Buffer text = {0};
  entity_write_alone(&(JsonWriter){.out = &text}, NULL, edit->prefabs, world, entity);
  json_t *json = json_parse_written(buffer_string(&text));
  buffer_free(&text);
  change_delete(edit, entity);
  Reader reader = {world, edit->prefabs, .keeps_unknown = true};
  reader_entity(&reader, json, parent, before, &entity, error);
  json_decref(json);
  entity = reader_finish(&reader, entity);
  if (entity.slot) change_created(edit, entity);
  return entity;
}

Entity change_move(Edit *edit, Entity entity, Entity parent, Entity before, Error *error) {
  World *world = edit->world;
  const Node *node = entity_node(world, entity);
  if (!world->game && node->origin && node->parent != parent.slot)
    return move_out_of_copy(edit, entity, parent, before, error);
  JsonMark start = write_mark(&edit->log);
  JsonWriter *log = record(edit, "move", entity, NULL);
  if (log) {
    write_object(log, "from");
    write_place(log, world, entity);
    write_object_end(log);
  }
  if (!entity_reparent(world, entity, parent, before, error)) {
    write_undo(&edit->log, start);
    return NO_ENTITY;
  }
  if (log) {
    write_object(log, "to");
    write_place(log, world, entity);
    write_object_end(log);
    write_object_end(log);
  }
  note_removed_entity(edit, node->name);
  return entity;
}

/* Components. */

static void record_component(Edit *edit, const char *op, const Component *component) {
  const World *world = edit->world;
  JsonWriter *log = record(edit, op, component->entity, component);
  if (!log) return;
  size_t place = 0;
  each_component (other, world, component->entity) {
    if (other == component) break;
    place++;
  }
  write_number(log, "place", (double)place);
  uint16_t origin = component_meta(world, component->id)->origin;
  if (origin) write_number(log, "origin", origin);
  component_write_own(log, "data", edit->prefabs, world, component);
  write_object_end(log);
}

void change_added(Edit *edit, Component *component) {
  record_component(edit, "add", component);
  count_component(edit, component, UINT32_MAX);
}

void change_remove(Edit *edit, Component *component) {
  record_component(edit, "remove", component);
  uncount_component(edit, component);
  component_remove(edit->world, component);
}

/* Scripts. */

static void put_script(World *world, size_t place, SceneScript script) {
  assert(place <= world->scripts.count);
  array_push(&world->scripts, script);
  SceneScript *at = world->scripts.items + place;
  memmove(at + 1, at, (world->scripts.count - 1 - place) * sizeof *at);
  *at = script;
}

void change_script(Edit *edit, Text name, Text steps, size_t place) {
  World *world = edit->world;
  SceneScript old = {name, 0}, new = {name, steps};
  place = MIN(place, world->scripts.count);
  for (size_t i = 0; !old.steps && i < world->scripts.count; i++) {
    if (world->scripts.items[i].name != name) continue;
    old = world->scripts.items[place = i];
    array_remove(&world->scripts, i);
  }
  if (steps) put_script(world, place, new);
  world->state.scripts_version++;
  JsonWriter *log = record(edit, "script", NO_ENTITY, NULL);
  if (log) {
    write_string(log, "name", world_chars(world, name));
    write_number(log, "place", (double)place);
    record_texts(edit, log, old.steps, steps, true);
  }
  if (!edit->counts) return;
  if (old.steps) references_in_script(world, old, (Visitor){uncount, edit});
  if (steps)
    references_in_script(world, new, name_counts_visitor(&(NameCounter){edit->counts, world, 1}));
  if (steps)
    array_push(&edit->touched_scripts, name);
  else
    note_removed(edit, NAMES_SCRIPT, name);
}

void change_slot(Edit *edit, SceneKey slot, Text script) {
  assert(slot == SCENE_KEY_ON_LOAD || slot == SCENE_KEY_ON_TICK);
  Scene *scene = &edit->world->scene;
  Text *held = slot == SCENE_KEY_ON_LOAD ? &scene->on_load : &scene->on_tick;
  JsonWriter *log = record(edit, "slot", NO_ENTITY, NULL);
  if (log) {
    write_string(log, "key", scene_keys.names[slot]);
    record_texts(edit, log, *held, script, false);
  }
  if (edit->counts) {
    uncount(edit, &(Reference){NAMES_SCRIPT, .name = *held});
    name_counts_add(edit->counts, edit->world, &(Reference){NAMES_SCRIPT, .name = script}, 1);
    array_push(&edit->touched_scripts, 0);
  }
  *held = script;
}
