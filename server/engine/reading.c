#include "engine/reading.h"

#include <inttypes.h>
#include <strings.h>

#include "base/spelling.h"
#include "engine/inner.h"
#include "engine/keys.h"

static const char *const source_names[] = {
    [READ_WORLD_POSITION] = "worldPosition",
    [READ_PARENT] = "parent",
    [READ_CHILD_COUNT] = "childCount",
    [READ_EXISTS] = "exists",
    [READ_FRAME] = "frame",
    [READ_TIME] = "time",
    [READ_SCENE] = "scene",
    [READ_HASH] = "hash",
    [READ_IDLE] = "idle",
    [READ_WARP_STATE] = "warpState",
    [READ_PLAYER_CONTROL] = "playerControl",
    [READ_FADE] = "fade",
    [READ_FLAG] = "flags",
    [READ_VARIABLE] = "variables",
};

/* "Body.velocity.x" is "Body" and then "velocity.x"; "Left:Enemy" is "Left" and "Enemy". */
typedef struct {
  char head[96];
  char separator; /* '.', ':' or 0 */
  const char *rest;
} Split;

static Split split(const char *field) {
  size_t length = strcspn(field, ".:");
  Split parts = {.separator = field[length], .rest = field + length + (field[length] != 0)};
  memcpy(parts.head, field, MIN(length, sizeof parts.head - 1));
  return parts;
}

static bool find_source(const char *name, ReadingSource first, ReadingSource last,
                        Reading *reading) {
  for (ReadingSource source = first; source <= last; source++) {
    if (!spelling_same(source_names[source], name)) continue;
    reading->source = source;
    return true;
  }
  return false;
}

/* What follows the key: the argument of an output, or a way into a vector or data. */
static bool bind_rest(World *world, Split key, Kind kind, Reading *reading, Error *error) {
  NameKind by = reading->field ? reading->field->by : NAMES_NOTHING;
  if (by) {
    reading->argument = text_of(world->texts, key.rest + strspn(key.rest, " "));
    return key.separator != '.' ||
           error_set(error, ERROR_INVALID_ARGUMENT, "Write \"%s:%.100s\".", key.head, key.rest);
  }
  if (!key.separator) return true;
  bool is_axis = kind == KIND_VECTOR && (!strcasecmp(key.rest, "x") || !strcasecmp(key.rest, "y"));
  if (key.separator == '.' && (is_axis || kind == KIND_DATA || kind == KIND_ANY)) {
    reading->inside = text_of(world->texts, key.rest);
    return true;
  }
  return error_set(error, ERROR_NOT_FOUND, "\"%s\" has no part \"%.100s\"; read \"%s\"%s.",
                   key.head, key.rest, key.head,
                   kind == KIND_VECTOR ? ", or its x or y" : " itself");
}

static bool bind_field(World *world, const Part *part, const Field *field, Split key,
                       Reading *reading, Error *error) {
  reading->type = part_type(world, part);
  reading->field = field;
  each_part (other, world, part->entity) {
    if (other == part) break;
    reading->ordinal += part_type(world, other) == reading->type;
  }
  if (field->get && !world->game)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%s.%s exists only while a game runs; give a `run` from game_start.",
                     reading->type->name, field->key);
  return bind_rest(world, key, field->kind, reading, error);
}

static void offer_fields(Nearest *nearest, const ComponentType *type) {
  const Fields groups[] = {type->properties, type->live, type->outputs};
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    array_each (field, &groups[i]) nearest_offer(nearest, field->key);
}

static bool bind_qualified(World *world, Entity entity, Split name, Reading *reading,
                           Error *error) {
  const Part *part = lookup_part(world, entity, name.head, error);
  if (!part) return false;
  const ComponentType *type = part_type(world, part);
  Split key = split(name.rest);
  const Field *field = type_find_readable(type, key.head);
  if (field) return bind_field(world, part, field, key, reading, error);
  Nearest nearest = {.wanted = key.head};
  offer_fields(&nearest, type);
  error_fill(error, ERROR_NOT_FOUND, "%s has no property, live field or output \"%s\".", type->name,
             key.head);
  return nearest_explain(&nearest, error);
}

static const Field *bare_field(const World *world, const Part *part, const char *key,
                               bool exactly) {
  const Field *field = type_find_readable(part_type(world, part), key);
  return field && (!exactly || strcmp(field->key, key) == 0) ? field : NULL;
}

static bool explain_ambiguous(const World *world, Entity entity, const char *key, bool exactly,
                              Error *error) {
  error_fill(error, ERROR_AMBIGUOUS,
             "Several components of \"%.100s\" have \"%s\"; say which:", entity_name(world, entity),
             key);
  each_part (part, world, entity) {
    const Field *field = bare_field(world, part, key, exactly);
    if (!field || !error || error->choice_count == ERROR_MAX_CHOICES) continue;
    Buffer name = {0};
    part_print_name(&name, world, part);
    buffer_format(&name, ".%s", field->key);
    error_append(error, "%s %s", error->choice_count ? "," : "", buffer_string(&name));
    error_add_choice(error, name.bytes);
    buffer_free(&name);
  }
  return false;
}

static bool explain_missing(const World *world, Entity entity, const char *key, Error *error) {
  Nearest nearest = {.wanted = key};
  each_part (part, world, entity) offer_fields(&nearest, part_type(world, part));
  for (size_t i = 0; i < ENTITY_KEY_COUNT; i++) nearest_offer(&nearest, entity_fields[i].key);
  for (ReadingSource source = READ_WORLD_POSITION; source <= READ_EXISTS; source++)
    nearest_offer(&nearest, source_names[source]);
  error_fill(error, ERROR_NOT_FOUND, "\"%.100s\" has no field \"%s\".", entity_name(world, entity),
             key);
  return nearest_explain(&nearest, error);
}

static bool bind_bare(World *world, Entity entity, Split key, Reading *reading, Error *error) {
  for (int exactly = 1; exactly >= 0; exactly--) {
    const Part *found = NULL;
    each_part (part, world, entity) {
      if (!bare_field(world, part, key.head, exactly)) continue;
      if (found) return explain_ambiguous(world, entity, key.head, exactly, error);
      found = part;
    }
    if (found)
      return bind_field(world, found, bare_field(world, found, key.head, exactly), key, reading,
                        error);
  }
  if (key.separator == '.') return bind_qualified(world, entity, key, reading, error);
  return explain_missing(world, entity, key.head, error);
}

static bool names_a_part(const World *world, Entity entity, Split name) {
  name.head[strcspn(name.head, "#")] = '\0';
  each_part (part, world, entity)
    if (spelling_same(part_type(world, part)->name, name.head)) return name.separator == '.';
  return false;
}

static bool bind_to_entity(World *world, Entity entity, Split name, Reading *reading,
                           Error *error) {
  reading->id = entity.id;
  if (names_a_part(world, entity, name)) return bind_qualified(world, entity, name, reading, error);
  reading->field = fields_find((Fields){entity_fields, ENTITY_KEY_COUNT}, name.head);
  if (reading->field) {
    reading->source = READ_ENTITY_KEY;
    return bind_rest(world, name, reading->field->kind, reading, error);
  }
  if (!find_source(name.head, READ_WORLD_POSITION, READ_EXISTS, reading))
    return bind_bare(world, entity, name, reading, error);
  Kind kind = reading->source == READ_WORLD_POSITION ? KIND_VECTOR : KIND_NONE;
  return bind_rest(world, name, kind, reading, error);
}

static bool bind_to_game(World *world, Split name, Reading *reading, Error *error) {
  if (!world->game)
    return error_set(
        error, ERROR_INVALID_ARGUMENT,
        "A reading with no `entity` is of a running game; give a `run` from game_start.");
  if (find_source(name.head, READ_FLAG, READ_VARIABLE, reading)) {
    reading->argument = text_of(world->texts, name.rest);
    return reading->argument ||
           error_set(error, ERROR_INVALID_ARGUMENT, "Name one, as \"%s.NAME\".", name.head);
  }
  if (find_source(name.head, READ_FRAME, READ_FADE, reading)) {
    if (reading->source == READ_HASH && world->game->viewer)
      return error_set(error, ERROR_REFUSED, "A seat can't read the hash.");
    return bind_rest(world, name, KIND_NONE, reading, error);
  }

  Nearest nearest = {.wanted = name.head};
  each_part (system, world, WORLD_ROOT) {
    Fields live = part_type(world, system)->live;
    reading->source = READ_SYSTEM;
    const Field *field = fields_find(live, name.head);
    if (field) return bind_field(world, system, field, name, reading, error);
    array_each (other, &live) nearest_offer(&nearest, other->key);
  }
  for (ReadingSource source = READ_FRAME; source <= READ_VARIABLE; source++)
    nearest_offer(&nearest, source_names[source]);
  error_fill(error, ERROR_NOT_FOUND,
             "The game has no field \"%s\"; a field of a component needs an `entity`.", name.head);
  return nearest_explain(&nearest, error);
}

bool reading_bind(World *world, Entity entity, const char *field, Reading *reading, Error *error) {
  *reading = (Reading){.key = text_of(world->texts, field)};
  if (!entity.slot) return bind_to_game(world, split(field), reading, error);
  reading->scene = world->scene.name;
  return bind_to_entity(world, entity, split(field), reading, error);
}

/* Whether something exists can be asked of a name that nothing has now. */
static bool bind_named(World *world, const json_t *name, const char *field, Reading *reading,
                       Error *error) {
  Error own;
  Entity entity = lookup_entity_json(world, name, &own);
  if (entity.slot) return reading_bind(world, entity, field, reading, error);
  if (own.code != ERROR_NOT_FOUND || !spelling_same(field, source_names[READ_EXISTS])) {
    if (error) *error = own;
    return false;
  }
  *reading = (Reading){READ_EXISTS, world->scene.name, .key = text_of(world->texts, field)};
  if (json_is_string(name))
    reading->entity = text_of(world->texts, json_string_value(name));
  else
    reading->id = (uint32_t)clamp_to_int(json_number_value(name));
  return true;
}

/* Another scene's entity is looked up in that scene as it will load, where it has the same id. */
static bool bind_in_scene(World *world, const Asset *scene, const json_t *name, const char *field,
                          Reading *reading, Error *error) {
  if (strcmp(scene->name, world_chars(world, world->scene.name)) == 0)
    return bind_named(world, name, field, reading, error);
  if (world->game->viewer)
    return error_set(error, ERROR_REFUSED, "A seat can read only the scene that is on.");
  World *other = game_load_afresh(world->game, text_of(world->texts, scene->name));
  bool is_bound = bind_named(other, name, field, reading, error);
  world_destroy(other);
  return is_bound;
}

/* It is worked out once here, so that a mistake is told at once rather than waited for. */
static bool bind_expression(World *world, const json_t *json, Entity entity, Reading *reading,
                            Error *error) {
  const char *expression;
  if (!keys_string(json, "lua", &expression, error)) return false;
  if (keys_get(json, "field") || keys_get(json, "scene"))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"lua\" takes no \"field\" or \"scene\"; read them in the expression.");
  const json_t *name = keys_get(json, "entity");
  if (name) entity = lookup_entity_json(world, name, error);
  if (name && !entity.slot) return false;
  *reading = (Reading){READ_LUA, .id = entity.id, .key = text_of(world->texts, expression),
                       .is_test = reading->is_test};
  if (entity.slot) reading->scene = world->scene.name;
  return world_language(world)->evaluate(world, reading, &(Value){0}, error);
}

bool reading_parse_keys(World *world, const json_t *json, Entity entity, Reading *reading,
                        Error *error) {
  if (keys_get(json, "lua")) return bind_expression(world, json, entity, reading, error);
  const char *field, *scene_name;
  if (!keys_string(json, "field", &field, error) || !keys_string(json, "scene", &scene_name, error))
    return false;
  if (!field)
    return error_set(
        error, ERROR_INVALID_ARGUMENT,
        "\"field\" is missing, as in {\"entity\": \"Boss\", \"field\": \"Health.current\"}.");
  const json_t *name = keys_get(json, "entity");
  if (!scene_name || !world->game)
    return name ? bind_named(world, name, field, reading, error)
                : reading_bind(world, entity, field, reading, error);

  const Asset *scene = content_find(world->game->content, ASSET_SCENE, scene_name, error);
  if (!scene) return false;
  if (name) return bind_in_scene(world, scene, name, field, reading, error);
  if (!reading_bind(world, entity, field, reading, error)) return false;
  reading->scene = text_of(world->texts, scene->name);
  return true;
}

bool reading_parse(World *world, const json_t *json, Reading *reading, Error *error) {
  static const char *const keys[] = {"entity", "field", "scene", "lua", NULL};
  *reading = (Reading){0};
  if (json_is_string(json))
    return reading_bind(world, NO_ENTITY, json_string_value(json), reading, error);
  return keys_check(json, "A reading", keys, error) &&
         reading_parse_keys(world, json, NO_ENTITY, reading, error);
}

static Entity entity_of(const World *world, const Reading *reading) {
  if (reading->source == READ_SYSTEM) return WORLD_ROOT;
  if (reading->entity) return lookup_nearest(world, WORLD_ROOT, reading->entity);
  return lookup_id(world, reading->id);
}

static Part *part_of(const World *world, const Reading *reading) {
  uint32_t ordinal = 0;
  each_part (part, world, entity_of(world, reading))
    if (part_type(world, part) == reading->type && ordinal++ == reading->ordinal) return part;
  return NULL;
}

static Value read_game(Game *game, const Reading *reading) {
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
    const Part *part = part_of(world, reading);
    if (!part) return NO_VALUE;
    return field_shown(reading->field, part_read(world, part, reading->field, reading->argument));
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

/* Follows "stats.rage" or "choices.0" into data. */
static Value read_inside_data(Texts *texts, Text data, const char *path) {
  json_t *root = json_loads(text_chars(texts, data), JSON_DECODE_ANY, NULL);
  const json_t *json = root;
  for (Split step = {.separator = '.', .rest = path}; json && step.separator;) {
    step = split(step.rest);
    char *end;
    size_t index = strtoul(step.head, &end, 10);
    json = json_is_array(json) && !*end ? json_array_get(json, index)
                                        : json_object_get(json, step.head);
  }
  Value value = value_from_json(texts, json);
  json_decref(root);
  return value;
}

Value reading_get(World *world, const Reading *reading) {
  if (reading->scene && reading->scene != world->scene.name) return NO_VALUE;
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

/* The new value of the whole field, where the reading may be one axis of it. */
static bool fit_whole(World *world, const Reading *reading, const Field *field, Value given,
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
  Part *part = reading->source == READ_COMPONENT ? part_of(world, reading) : NULL;
  Value value;
  if (reading->source == READ_VARIABLE) {
    store_set(&game->variables, game->texts, reading->argument, given);
  } else if (reading->source == READ_FLAG) {
    if (!field_convert(world->texts, &(Field){.kind = KIND_BOOLEAN}, given, &value, error))
      return error_within(error, "%.100s: ", key);
    game_set_flag(game, reading->argument, value.boolean);
  } else if (reading->source == READ_ENTITY_KEY ? entity.slot : part && is_property(reading)) {
    if (!fit_whole(world, reading, reading->field, given, &value, error))
      return error_within(error, "%.100s: ", key);
    if (part)
      part_set(world, part, reading->field, value);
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

bool reading_find_driven(World *world, Entity entity, const char *name, Part **part,
                         const Field **field, Error *error) {
  Reading reading;
  bool is_settable = reading_bind(world, entity, name, &reading, NULL) && !reading.inside &&
                     (reading.source == READ_ENTITY_KEY ||
                      (reading.source == READ_COMPONENT && is_property(&reading)));
  Kind kind = is_settable ? reading.field->kind : KIND_NONE;
  bool can_follow = kind == KIND_BOOLEAN || kind == KIND_INTEGER || kind == KIND_NUMBER;
  const char *dot = strrchr(name, '.'), *key = dot ? dot + 1 : name;
  *part = NULL;
  *field = NULL;
  if (can_follow && ((*key >= 'a' && *key <= 'z') || !action_find(world, entity, name))) {
    if (reading.source == READ_COMPONENT) *part = part_of(world, &reading);
    *field = reading.field;
    return true;
  }
  if (action_check(world, entity, name, NO_VALUE, error)) return true;
  error_append(error, " Nor has it a number or boolean property of that name.");
  return false;
}
