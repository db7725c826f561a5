#include "engine/change.h"

#include "engine/budget.h"
#include "engine/writer.h"

void edit_begin(Edit *edit) {
  if (edit->world->game) budget_renew(edit->world->game);
  edit->next_id = edit->world->scene.next_id;
  edit->log = (JsonWriter){.out = &edit->changes};
  write_array(&edit->log, NULL);
}

const char *edit_changes(Edit *edit) {
  memcpy(buffer_reserve(&edit->changes, 1), "]", 2);
  return edit->changes.bytes;
}

void edit_roll_back(Edit *edit) {
  Edit reverse = {edit->world, edit->prefabs, .census = edit->census};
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
static JsonWriter *record(Edit *edit, const char *op, Entity entity, const Part *part) {
  edit->change_count++;
  if (edit->world->game) return NULL;
  JsonWriter *log = &edit->log;
  write_object(log, NULL);
  write_string(log, "op", op);
  if (!entity.slot) return log;
  write_number(log, "entity", entity.id);
  if (entity_node(edit->world, entity)->name)
    write_string(log, "name", entity_name(edit->world, entity));
  if (!part) return log;
  edit->label.length = 0;
  part_print_label(&edit->label, edit->world, part);
  write_string(log, "component", buffer_string(&edit->label));
  return log;
}

/* Keeping the census. */

static void lose(Edit *edit, NameKind kind, Text name) {
  const Lost *last = edit->lost.count ? &array_last(&edit->lost) : NULL;
  if (!last || last->kind != kind || last->name != name)
    array_push(&edit->lost, (Lost){kind, name});
}

static void lose_entity_name(Edit *edit, Text name) {
  if (edit->census && census_uses(edit->census, edit->world, NAMES_ENTITY, name))
    lose(edit, NAMES_ENTITY, name);
}

static Text uncount(void *context, const Reference *reference) {
  Edit *edit = context;
  if (reference->declares) lose(edit, reference->kind, reference->name);
  Count count = {edit->census, edit->world, -1};
  return census_counter(&count).visit(&count, reference);
}

static void part_leaves(Edit *edit, Part *part) {
  if (edit->census) references_in_part(edit->world, part, (Visitor){uncount, edit});
}

static void part_arrives(Edit *edit, Part *part, uint32_t properties) {
  if (!edit->census) return;
  references_in_part(edit->world, part, census_counter(&(Count){edit->census, edit->world, 1}));
  array_push(&edit->touched, (Touched){part->entity, part->id, properties});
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

static void record_set(Edit *edit, Entity entity, const Part *part, const Field *field, State from,
                       State to) {
  if (from.is_own == to.is_own && value_equal(from.value, to.value)) return;
  JsonWriter *log = record(edit, "set", entity, part);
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
  World *world = edit->world;
  Original original = original_of(edit->prefabs, world, entity);
  State from = key_state(original, world, entity, key);
  if (key == ENTITY_NAME) lose_entity_name(edit, from.value.text);
  key_assign(original, world, entity, key, value);
  record_set(edit, entity, NULL, &entity_fields[key], from,
             key_state(original, world, entity, key));
}

static State property_state(Original original, const World *world, const Part *part,
                            const Field *property) {
  return (State){part_get(world, part, property), property_is_own(original, world, part, property)};
}

/* A property that has come to equal the one that it follows is no longer set apart from it. A file
 * could not say otherwise, and a document must behave as it will after it is saved and read. */
static void rejoin_followers(Edit *edit, Original original, Part *part, uint32_t were_apart) {
  World *world = edit->world;
  Fields properties = part_type(world, part)->properties;
  for (size_t i = 0; i < properties.count; i++) {
    const Field *follower = &properties.items[i];
    if (!follower->follows || property_is_own(original, world, part, follower)) continue;
    property_assign(original, world, part, follower, NO_VALUE);
    Value value = part_get(world, part, follower);
    if (were_apart & (1U << i))
      record_set(edit, part->entity, part, follower, (State){value, true}, (State){value, false});
  }
}

static uint32_t followers_apart(Original original, const World *world, const Part *part) {
  Fields properties = part_type(world, part)->properties;
  uint32_t apart = 0;
  for (size_t i = 0; i < properties.count; i++)
    if (properties.items[i].follows && property_is_own(original, world, part, &properties.items[i]))
      apart |= 1U << i;
  return apart;
}

void change_property(Edit *edit, Part *part, const Field *property, Value value) {
  World *world = edit->world;
  Original original = original_of(edit->prefabs, world, part->entity);
  uint32_t bit = 1U << (property - part_type(world, part)->properties.items);
  uint32_t apart = followers_apart(original, world, part) & ~bit;
  State from = property_state(original, world, part, property);
  part_leaves(edit, part);
  property_assign(original, world, part, property, value);
  part_arrives(edit, part, bit);
  State to = property_state(original, world, part, property);
  /* A record that is played back has the rejoining as a change of its own. */
  if (edit->is_replaying && property->follows) {
    to.is_own = value.kind;
    from.is_own |= !value.kind;
  }
  record_set(edit, part->entity, part, property, from, to);
  if (!edit->is_replaying && !world->game) rejoin_followers(edit, original, part, apart);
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

void change_unknown(Edit *edit, Part *part, Text unknown) {
  PartNote *note = part_note(edit->world, part->id);
  JsonWriter *log = record(edit, "keep", part->entity, part);
  if (log) record_texts(edit, log, note->unknown, unknown, true);
  note->unknown = unknown;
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
    each_part (part, edit->world, inner) part_arrives(edit, part, UINT32_MAX);
}

size_t change_delete(Edit *edit, Entity entity) {
  World *world = edit->world;
  record_entity(edit, "delete", entity);
  each_inside (inner, world, entity) {
    char id[16];
    int length = snprintf(id, sizeof id, "#%u", inner.id);
    lose_entity_name(edit, text_find(world->texts, id, (size_t)length));
    lose_entity_name(edit, entity_node(world, inner)->name);
    each_part (part, world, inner) part_leaves(edit, part);
  }
  return entity_delete(world, entity);
}

/* Deletes it and makes it again elsewhere, under the same ids and with every value its own. */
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
  lose_entity_name(edit, node->name);
  return entity;
}

/* Components. */

static void record_part(Edit *edit, const char *op, const Part *part) {
  const World *world = edit->world;
  JsonWriter *log = record(edit, op, part->entity, part);
  if (!log) return;
  size_t place = 0;
  each_part (other, world, part->entity) {
    if (other == part) break;
    place++;
  }
  write_number(log, "place", (double)place);
  uint16_t origin = part_note(world, part->id)->origin;
  if (origin) write_number(log, "origin", origin);
  part_write_own(log, "data", edit->prefabs, world, part);
  write_object_end(log);
}

void change_added(Edit *edit, Part *part) {
  record_part(edit, "add", part);
  part_arrives(edit, part, UINT32_MAX);
}

void change_remove(Edit *edit, Part *part) {
  record_part(edit, "remove", part);
  part_leaves(edit, part);
  part_remove(edit->world, part);
}

/* Scripts. */

static void put_script(World *world, size_t place, SceneScript script) {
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
  world->tally.scripts_version++;
  JsonWriter *log = record(edit, "script", NO_ENTITY, NULL);
  if (log) {
    write_string(log, "name", world_chars(world, name));
    write_number(log, "place", (double)place);
    record_texts(edit, log, old.steps, steps, true);
  }
  if (!edit->census) return;
  if (old.steps) references_in_script(world, old, (Visitor){uncount, edit});
  if (steps) references_in_script(world, new, census_counter(&(Count){edit->census, world, 1}));
  if (steps)
    array_push(&edit->touched_scripts, name);
  else
    lose(edit, NAMES_SCRIPT, name);
}

void change_slot(Edit *edit, SceneKey slot, Text script) {
  Scene *scene = &edit->world->scene;
  Text *held = slot == SCENE_KEY_ON_LOAD ? &scene->on_load : &scene->on_tick;
  JsonWriter *log = record(edit, "slot", NO_ENTITY, NULL);
  if (log) {
    write_string(log, "key", scene_keys.names[slot]);
    record_texts(edit, log, *held, script, false);
  }
  if (edit->census) {
    Count count = {edit->census, edit->world, 1};
    uncount(edit, &(Reference){NAMES_SCRIPT, .name = *held});
    census_counter(&count).visit(&count, &(Reference){NAMES_SCRIPT, .name = script});
    array_push(&edit->touched_scripts, 0);
  }
  *held = script;
}
