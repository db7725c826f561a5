/* Finding what a reading names. reading.c then reads it. */
#include <strings.h>

#include "base/spelling.h"
#include "engine/game/component_api.h"
#include "engine/query/reading.h"
#include "engine/reflect/json_keys.h"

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

static bool bind_field(World *world, const Component *component, const Field *field, Split key,
                       Reading *reading, Error *error) {
  reading->type = component_type(world, component);
  reading->field = field;
  each_component (other, world, component->entity) {
    if (other == component) break;
    reading->ordinal += component_type(world, other) == reading->type;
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
  const Component *component = lookup_component(world, entity, name.head, error);
  if (!component) return false;
  const ComponentType *type = component_type(world, component);
  Split key = split(name.rest);
  const Field *field = type_find_readable(type, key.head);
  if (field) return bind_field(world, component, field, key, reading, error);
  Nearest nearest = {.wanted = key.head};
  offer_fields(&nearest, type);
  error_fill(error, ERROR_NOT_FOUND, "%s has no property, live field or output \"%s\".", type->name,
             key.head);
  return nearest_explain(&nearest, error);
}

/* What a bare name is tried against, in this order. */
typedef enum { OLD_EXACTLY, OLD_IN_ANY_CASE, ANY_EXACTLY, ANY_IN_ANY_CASE, MATCH_COUNT } Match;

static const Field *bare_field(const World *world, const Component *component, const char *key,
                               Match match) {
  const ComponentType *type = component_type(world, component);
  const Field *field = type_find_readable(type, key);
  if (!field || (match < ANY_EXACTLY && (type->since || field->since))) return NULL;
  return match == OLD_IN_ANY_CASE || match == ANY_IN_ANY_CASE || !strcmp(field->key, key) ? field
                                                                                          : NULL;
}

static bool explain_ambiguous(const World *world, Entity entity, const char *key, Match match,
                              Error *error) {
  error_fill(error, ERROR_AMBIGUOUS,
             "Several components of \"%.100s\" have \"%s\"; say which:", entity_name(world, entity),
             key);
  each_component (component, world, entity) {
    const Field *field = bare_field(world, component, key, match);
    if (!field || !error || error->choice_count == ERROR_MAX_CHOICES) continue;
    Buffer name = {0};
    component_print_name(&name, world, component);
    buffer_format(&name, ".%s", field->key);
    error_append(error, "%s %s", error->choice_count ? "," : "", buffer_string(&name));
    error_add_choice(error, name.bytes);
    buffer_free(&name);
  }
  return false;
}

static bool explain_missing(const World *world, Entity entity, const char *key, Error *error) {
  Nearest nearest = {.wanted = key};
  each_component (component, world, entity)
    offer_fields(&nearest, component_type(world, component));
  for (size_t i = 0; i < ENTITY_KEY_COUNT; i++) nearest_offer(&nearest, entity_fields[i].key);
  for (ReadingSource source = READ_WORLD_POSITION; source <= READ_EXISTS; source++)
    nearest_offer(&nearest, source_names[source]);
  error_fill(error, ERROR_NOT_FOUND, "\"%.100s\" has no field \"%s\".", entity_name(world, entity),
             key);
  return nearest_explain(&nearest, error);
}

static bool bind_bare(World *world, Entity entity, Split key, Reading *reading, Error *error) {
  for (Match match = 0; match < MATCH_COUNT; match++) {
    const Component *found = NULL;
    each_component (component, world, entity) {
      if (!bare_field(world, component, key.head, match)) continue;
      if (found) return explain_ambiguous(world, entity, key.head, match, error);
      found = component;
    }
    if (found)
      return bind_field(world, found, bare_field(world, found, key.head, match), key, reading,
                        error);
  }
  if (key.separator == '.') return bind_qualified(world, entity, key, reading, error);
  return explain_missing(world, entity, key.head, error);
}

static bool names_a_component(const World *world, Entity entity, Split name) {
  name.head[strcspn(name.head, "#")] = '\0';
  each_component (component, world, entity)
    if (spelling_same(component_type(world, component)->name, name.head))
      return name.separator == '.';
  return false;
}

static bool bind_to_entity(World *world, Entity entity, Split name, Reading *reading,
                           Error *error) {
  reading->id = entity.id;
  if (names_a_component(world, entity, name))
    return bind_qualified(world, entity, name, reading, error);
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
  each_component (system, world, WORLD_ROOT) {
    Fields live = component_type(world, system)->live;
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
  World *other = game_load_fresh(world->game, text_of(world->texts, scene->name));
  bool is_bound = bind_named(other, name, field, reading, error);
  world_destroy(other);
  return is_bound;
}

/* The expression is evaluated once here, so that an error in it is reported at once. */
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
