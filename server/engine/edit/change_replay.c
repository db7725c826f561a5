/* Applying the changes that change.c recorded, forward or backward. */
#include "engine/edit/change.h"

#include "engine/reflect/field.h"

typedef struct {
  Edit *edit;
  const json_t *change;
  const char *side, *other_side; /* "to" and "from", or backward the reverse */
  Entity entity;
} Playing;

static const char *string_in(const json_t *object, const char *key) {
  const char *string = json_string_value(json_object_get(object, key));
  return string ? string : "";
}

static size_t number_in(const json_t *object, const char *key) {
  return (uint32_t)clamp_to_int(json_number_value(json_object_get(object, key)));
}

static Entity entity_in(const World *world, const json_t *object, const char *key) {
  uint32_t id = (uint32_t)number_in(object, key);
  return id ? lookup_id(world, id) : NO_ENTITY;
}

static bool find_place(const World *world, const json_t *place, Entity *parent, Entity *before) {
  *parent = number_in(place, "parent") ? entity_in(world, place, "parent") : WORLD_ROOT;
  *before = entity_in(world, place, "before");
  if (before->slot && entity_node(world, *before)->parent != parent->slot) *before = NO_ENTITY;
  return parent->slot;
}

static Component *find_component(const Playing *playing) {
  return component_with_label(playing->edit->world, playing->entity,
                              string_in(playing->change, "component"));
}

static Value spliced(const Playing *playing, Value lines) {
  Texts *texts = playing->edit->world->texts;
  TextSpan old = text_items(texts, lines.text);
  const json_t *rows = json_object_get(playing->change, playing->side);
  size_t head = MIN(number_in(playing->change, "row"), old.count);
  size_t tail = head + json_array_size(json_object_get(playing->change, playing->other_side));
  Array(Text) new = {0};
  for (size_t i = 0; i < head; i++) array_push(&new, old.items[i]);
  for (size_t i = 0; i < json_array_size(rows); i++)
    array_push(&new, text_of(texts, json_string_value(json_array_get(rows, i))));
  for (size_t i = tail; i < old.count; i++) array_push(&new, old.items[i]);
  lines.text = text_intern_list(texts, new.items, new.count);
  array_free(&new);
  return lines;
}

static bool parse_side(const Playing *playing, const Field *field, Value *value) {
  const json_t *json = json_object_get(playing->change, playing->side);
  *value = NO_VALUE;
  return strcmp(string_in(playing->change, "default"), playing->side) == 0 ||
         (json && field_parse(playing->edit->world->texts, field, json, value, NULL));
}

static void play_set(const Playing *playing) {
  Edit *edit = playing->edit;
  const char *key = string_in(playing->change, "key");
  Value value;
  if (!json_object_get(playing->change, "component")) {
    int index = key_set_find(&entity_keys, key, NULL);
    if (index >= 0 && index < ENTITY_KEY_COUNT &&
        parse_side(playing, &entity_fields[index], &value))
      change_key(edit, playing->entity, (EntityKey)index, value);
    return;
  }
  Component *component = find_component(playing);
  const Field *field =
      component ? type_find_property(component_type(edit->world, component), key, NULL) : NULL;
  if (field && field->kind == KIND_LINES && json_object_get(playing->change, "row"))
    change_property(edit, component, field,
                    spliced(playing, component_get(edit->world, component, field)));
  else if (field && parse_side(playing, field, &value))
    change_property(edit, component, field, value);
}

static void play_create(const Playing *playing) {
  Edit *edit = playing->edit;
  Entity parent, before, made;
  if (playing->entity.slot) return;
  /* What was made inside a prefab's child outlives that child, at the top of the scene. */
  if (!find_place(edit->world, playing->change, &parent, &before)) parent = WORLD_ROOT;
  Reader reader = {edit->world, edit->prefabs, .keeps_unknown = true};
  bool ok =
      reader_entity(&reader, json_object_get(playing->change, "data"), parent, before, &made, NULL);
  made = reader_finish(&reader, made);
  if (ok)
    change_created(edit, made);
  else if (made.slot)
    entity_delete(edit->world, made);
}

static void play_delete(const Playing *playing) { change_delete(playing->edit, playing->entity); }

static void play_move(const Playing *playing) {
  Entity parent, before;
  if (find_place(playing->edit->world, json_object_get(playing->change, playing->side), &parent,
                 &before))
    change_move(playing->edit, playing->entity, parent, before, NULL);
}

static void play_add(const Playing *playing) {
  Edit *edit = playing->edit;
  const Component *before = NULL;
  size_t place = number_in(playing->change, "place");
  each_component (component, edit->world, playing->entity)
    if (!place--) before = component;
  Reader reader = {edit->world, edit->prefabs, .keeps_unknown = true};
  Component *component =
      reader_component(&reader, json_object_get(playing->change, "data"), playing->entity, before,
                       (uint16_t)number_in(playing->change, "origin"), NULL);
  if (component) change_added(edit, component);
}

static void play_remove(const Playing *playing) {
  Component *component = find_component(playing);
  if (component) change_remove(playing->edit, component);
}

static Text json_on_side(const Playing *playing) {
  const json_t *json = json_object_get(playing->change, playing->side);
  return json_is_null(json) ? 0 : json_to_text(playing->edit->world->texts, json);
}

static void play_keep(const Playing *playing) {
  bool is_entitys = !json_object_get(playing->change, "component");
  Component *component = is_entitys ? NULL : find_component(playing);
  if (is_entitys || component)
    change_unknown(playing->edit, playing->entity, component, json_on_side(playing));
}

static void play_script(const Playing *playing) {
  change_script(playing->edit,
                text_of(playing->edit->world->texts, string_in(playing->change, "name")),
                json_on_side(playing), number_in(playing->change, "place"));
}

static void play_slot(const Playing *playing) {
  change_slot(playing->edit,
              (SceneKey)key_set_find(&scene_keys, string_in(playing->change, "key"), NULL),
              text_of(playing->edit->world->texts, string_in(playing->change, playing->side)));
}

typedef void Play(const Playing *playing);

static const struct {
  const char *op;
  Play *forward, *backward;
  bool needs_entity;
} plays[] = {
    {"set", play_set, play_set, true},          {"create", play_create, play_delete, true},
    {"delete", play_delete, play_create, true}, {"move", play_move, play_move, true},
    {"add", play_add, play_remove, true},       {"remove", play_remove, play_add, true},
    {"keep", play_keep, play_keep, true},       {"script", play_script, play_script, false},
    {"slot", play_slot, play_slot, false},
};

static bool play(Edit *edit, const json_t *change, bool backward) {
  Playing playing = {edit, change, backward ? "from" : "to", backward ? "to" : "from",
                     entity_in(edit->world, change, "entity")};
  for (size_t i = 0; i < COUNT_OF(plays); i++) {
    if (strcmp(plays[i].op, string_in(change, "op")) != 0) continue;
    Play *function = backward ? plays[i].backward : plays[i].forward;
    if (playing.entity.slot || !plays[i].needs_entity || function == play_create)
      function(&playing);
    return true;
  }
  return false;
}

bool changes_apply(Edit *edit, const char *changes, bool backward) {
  json_t *list = json_parse_written(changes);
  bool ok = json_is_array(list);
  edit->is_replaying = true;
  for (size_t i = 0, count = json_array_size(list); ok && i < count; i++)
    ok = play(edit, json_array_get(list, backward ? count - 1 - i : i), backward);
  edit->is_replaying = false;
  json_decref(list);
  return ok;
}
