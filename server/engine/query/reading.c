#include "engine/query/reading.h"

#include <assert.h>
#include <inttypes.h>
#include <strings.h>

#include "engine/game/component_api.h"
#include "engine/reflect/data_path.h"

static Entity entity_of(const World *world, const Reading *reading) {
  if (reading->source == READ_SYSTEM) return WORLD_ROOT;
  if (reading->entity) return lookup_nearest(world, WORLD_ROOT, reading->entity);
  return lookup_id(world, reading->id);
}

Component *reading_component(const World *world, const Reading *reading) {
  if (!reading->type) return NULL;
  return component_find_nth(world, entity_of(world, reading), reading->type->index,
                            reading->ordinal);
}

static Value read_game(Game *game, const Reading *reading) {
  assert(game && reading->source >= READ_FRAME && reading->source <= READ_VARIABLE);
  if (reading->source == READ_FRAME || reading->source == READ_TIME || reading->source == READ_HASH)
    world_note_read(game->world, READS_CLOCK);
  switch (reading->source) {
  case READ_FRAME: return value_number(game->state.frame);
  case READ_TIME: return value_number((double)game->state.frame / game->state.fps);
  case READ_SCENE: return value_text(game->world->scene.name);
  case READ_HASH: return value_text(text_format(game->texts, "%016" PRIx64, game_hash(game)));
  case READ_IDLE: return value_boolean(game_is_idle(game));
  case READ_WARP_STATE: return value_text(game->state.warp_state);
  case READ_PLAYER_CONTROL: return value_boolean(game->state.player_control);
  case READ_FADE: return value_number(game_fade_level(game));
  case READ_FLAG: return value_boolean(game_flag(game, reading->argument));
  default: {
    Value value = store_get(&game->variables, game->texts, reading->argument);
    return value.kind == VALUE_NONE ? value_number(0) : value;
  }
  }
}

static Value read_whole(World *world, const Reading *reading) {
  if (reading->source == READ_LUA) {
    Value value;
    return world_language(world)->evaluate(world, reading, &value, NULL) ? value : NO_VALUE;
  }
  if (reading->source == READ_COMPONENT || reading->source == READ_SYSTEM) {
    const Component *component = reading_component(world, reading);
    if (!component) return NO_VALUE;
    return field_shown(reading->field,
                       component_read(world, component, reading->field, reading->argument));
  }
  if (reading->source >= READ_FRAME) return read_game(world->game, reading);
  Entity entity = entity_of(world, reading);
  if (reading->source == READ_EXISTS) return value_boolean(entity.slot);
  if (!entity.slot) return NO_VALUE;
  switch (reading->source) {
  case READ_WORLD_POSITION: return value_vector(entity_world_position(world, entity));
  case READ_PARENT: return value_entity(entity_parent(world, entity));
  case READ_CHILD_COUNT: return value_number(entity_node(world, entity)->child_count);
  default: return entity_get(world, entity, (EntityKey)(reading->field - entity_fields));
  }
}

static bool is_x(const World *world, const Reading *reading) {
  return strcasecmp(world_chars(world, reading->inside), "x") == 0;
}

static Value read_inside_data(Texts *texts, Text data, const char *path) {
  json_t *root = json_loads(text_chars(texts, data), JSON_DECODE_ANY, NULL);
  Value value = value_from_json(texts, data_path_in_json(root, path, NULL));
  json_decref(root);
  return value;
}

/* The data that a reading looks inside, where that is a tree and need not be written as JSON. */
static const Data *tree_behind(const World *world, const Reading *reading) {
  if (reading->source != READ_COMPONENT || !reading->inside || reading->field->get ||
      reading->field->kind != KIND_DATA)
    return NULL;
  const char *component = (const char *)reading_component(world, reading);
  const Data *data = component ? (const void *)(component + reading->field->offset) : NULL;
  return USES_CACHES && data && data_field_is_tree(data) ? data : NULL;
}

static Value read_value(World *world, const Reading *reading) {
  if (reading->scene && reading->scene != world->scene.name) return NO_VALUE;
  const Data *data = tree_behind(world, reading);
  if (data)
    return data_field_value(
        world->texts, &world->heap,
        data_path_in_tree(&world->heap, data->root, world_chars(world, reading->inside)));
  Value value = read_whole(world, reading);
  if (value.kind == VALUE_ENTITY &&
      (!entity_exists(world, value.entity) || entity_is_root(value.entity)))
    return NO_VALUE;
  if (!reading->inside) return value;
  if (value.kind == VALUE_VECTOR)
    return value_number(is_x(world, reading) ? value.vector.x : value.vector.y);
  if (value.kind != VALUE_DATA) return NO_VALUE;
  return read_inside_data(world->texts, value.text, world_chars(world, reading->inside));
}

/* An output that is asked by key looks in its component's data. */
static const Field *data_behind(const Reading *reading) {
  if (reading->inside) return reading->field->kind == KIND_DATA ? reading->field : NULL;
  array_each (property, &reading->type->properties)
    if (reading->field->by == NAMES_KEY && property->kind == KIND_DATA) return property;
  return NULL;
}

bool reading_check_path(World *world, const Reading *reading, Error *error) {
  if (reading->source != READ_COMPONENT || reading->scene != world->scene.name) return true;
  const Field *data = data_behind(reading);
  const Component *component = data ? reading_component(world, reading) : NULL;
  Text path = reading->inside ? reading->inside : reading->argument;
  if (!component || !path || reading_get(world, reading).kind != VALUE_NONE) return true;
  Value whole = component_read(world, component, data, 0);
  json_t *root = whole.kind == VALUE_DATA
                     ? json_loads(world_chars(world, whole.text), JSON_DECODE_ANY, NULL)
                     : NULL;
  bool is_there = data_path_in_json(root, world_chars(world, path), error);
  json_decref(root);
  return is_there || error_within(error, "%.200s reads null: ", world_chars(world, reading->key));
}

/* A game's text that is made only to be read, such as a hash, lasts until the next sweep. */
Value reading_get(World *world, const Reading *reading) {
  if (!world->game) return read_value(world, reading);
  bool was_transient = world->texts->is_transient;
  world->texts->is_transient = true;
  Value value = read_value(world, reading);
  world->texts->is_transient = was_transient;
  return value;
}

/* The new value of the whole field, where the reading may be one axis of it. */
static bool convert_whole(World *world, const Reading *reading, const Field *field, Value given,
                          Value *value, Error *error) {
  if (!reading->inside) return field_convert(world->texts, field, given, value, error);
  Value whole = read_whole(world, reading), axis;
  if (whole.kind != VALUE_VECTOR)
    return error_set(error, ERROR_INVALID_ARGUMENT, "Set \"%s\" as a whole.", field->key);
  if (!field_convert(world->texts, &(Field){.kind = KIND_NUMBER}, given, &axis, error))
    return false;
  *(is_x(world, reading) ? &whole.vector.x : &whole.vector.y) = axis.number;
  return field_convert(world->texts, field, whole, value, error);
}

static bool is_property(const Reading *reading) {
  array_each (property, &reading->type->properties)
    if (property == reading->field) return true;
  return false;
}

bool reading_set(World *world, const Reading *reading, Value given, Error *error) {
  Game *game = world->game;
  const char *key = world_chars(world, reading->key);
  Entity entity = entity_of(world, reading);
  Component *component =
      reading->source == READ_COMPONENT ? reading_component(world, reading) : NULL;
  Value value;
  if (reading->source == READ_VARIABLE) {
    store_set(&game->variables, game->texts, reading->argument, given);
  } else if (reading->source == READ_FLAG) {
    if (!field_convert(world->texts, &(Field){.kind = KIND_BOOLEAN}, given, &value, error))
      return error_within(error, "%.100s: ", key);
    game_set_flag(game, reading->argument, value.boolean);
  } else if (reading->source == READ_ENTITY_KEY ? entity.slot : component && is_property(reading)) {
    if (!convert_whole(world, reading, reading->field, given, &value, error))
      return error_within(error, "%.100s: ", key);
    if (component)
      component_set(world, component, reading->field, value);
    else
      entity_set(world, entity, (EntityKey)(reading->field - entity_fields), value);
  } else {
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"%.100s\" can't be set. What can: a property, an entity's own key, a flag "
                     "or a variable.",
                     key);
  }
  return true;
}

bool reading_find_driven(World *world, Entity entity, const char *name, Component **component,
                         const Field **field, Error *error) {
  Reading reading;
  bool is_settable = reading_bind(world, entity, name, &reading, NULL) && !reading.inside &&
                     (reading.source == READ_ENTITY_KEY ||
                      (reading.source == READ_COMPONENT && is_property(&reading)));
  Kind kind = is_settable ? reading.field->kind : KIND_NONE;
  bool can_follow = kind == KIND_BOOLEAN || kind == KIND_INTEGER || kind == KIND_NUMBER;
  const char *dot = strrchr(name, '.'), *key = dot ? dot + 1 : name;
  *component = NULL;
  *field = NULL;
  if (can_follow && ((*key >= 'a' && *key <= 'z') || !action_find(world, entity, name))) {
    if (reading.source == READ_COMPONENT) *component = reading_component(world, &reading);
    *field = reading.field;
    return true;
  }
  if (action_check(world, entity, name, NO_VALUE, error)) return true;
  error_append(error, " Nor has it a number or boolean property of that name.");
  return false;
}
