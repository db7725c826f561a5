#include "tools/scene/operation.h"

#include <assert.h>

#include "base/spelling.h"
#include "engine/reflect/field.h"
#include "project/template.h"
#include "run/headroom.h"
#include "tools/catalog.h"
#include "tools/handlers.h"
#include "tools/scene/entity_filter.h"

enum { MOST_REPEATS = 100000 };

/* Checking */

typedef struct {
  const char *name;
  const Parameters *parameters; /* NULL where it is a tool's own */
} OperationType;

static const OperationType operation_types[] = {
    {"entity_create", NULL},
    {"entity_update", NULL},
    {"entity_delete", NULL},
    {"component_add", NULL},
    {"component_set", NULL},
    {"component_remove", NULL},
    {"tiles_set", &parameters_tiles_set},
    {"script_set", &parameters_script_set},
    {"scene_set", &parameters_scene_set},
    {"rename", &parameters_rename},
};

static const OperationType *find_operation(const char *name, Error *error) {
  for (size_t i = 0; name && i < COUNT_OF(operation_types); i++)
    if (spelling_same(operation_types[i].name, name)) return &operation_types[i];
  Nearest nearest = {.wanted = name ? name : ""};
  for (size_t i = 0; i < COUNT_OF(operation_types); i++)
    nearest_offer(&nearest, operation_types[i].name);
  if (name)
    error_fill(error, ERROR_INVALID_ARGUMENT, "There is no operation \"%.100s\".", name);
  else
    error_fill(error, ERROR_INVALID_ARGUMENT, "An operation needs an \"op\".");
  nearest_explain(&nearest, error);
  return NULL;
}

static void unquote_container(json_t *operation, const char *key) {
  json_t *value = json_object_get(operation, key);
  if (!json_is_string(value)) return;
  json_t *inner = arguments_unquote(value);
  if (json_is_array(inner) || json_is_object(inner) || json_is_null(inner))
    json_object_set(operation, key, inner);
  json_decref(inner);
}

static bool check_many(json_t *operation, const char *name, Error *error) {
  json_t *each = argument_json(operation, "each"), *repeat = argument_json(operation, "repeat");
  bool takes_each = strcmp(name, "component_set") == 0 || strcmp(name, "entity_delete") == 0;
  if (takes_each && !each == !argument_json(operation, "entity"))
    return error_set(error, ERROR_INVALID_ARGUMENT, "%s needs \"entity\" or \"each\"%s.", name,
                     each ? ", not both" : "");
  if (each && !arguments_check(each, parameters_entity_filter, "each", error)) return false;
  if (each && !json_object_size(each))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "`each` needs a filter, such as {\"name\": \"Brick*\"}. {\"name\": \"*\"} is "
                     "every entity.");
  return !repeat || arguments_check(repeat, parameters_repeat, "repeat", error);
}

bool operation_finish(Call *call, json_t *operation, const char *name) {
  Error *error = &call->error;
  if (!check_many(operation, name, error)) return false;
  if (strcmp(name, "rename") == 0 && !argument_json(operation, "to") &&
      !(argument_flag(operation, "everywhere") && call_flag(call, "dryRun")))
    return error_set(error, ERROR_INVALID_ARGUMENT, "rename needs \"to\".");
  json_object_set_new(operation, "op", json_string(name));
  unquote_container(operation, "components");
  unquote_container(operation, "steps");
  const char *preset = argument_string(operation, "preset");
  json_t *entity = preset ? preset_find(preset, error) : NULL;
  if (entity) json_object_set_new(operation, "preset", entity);
  return entity || !preset;
}

static void respell(json_t *operation, const char *from, const char *to) {
  if (!json_object_get(operation, from) || json_object_get(operation, to)) return;
  json_object_set(operation, to, json_object_get(operation, from));
  json_object_del(operation, from);
}

/* An operation may repeat the call's `scene` or `run`, as the tool of its name would take them. */
static bool drop_own_target(Call *call, json_t *operation, const Target *target) {
  assert(target->run || target->document);
  const char *key = target->run ? "run" : "scene", *given = argument_string(operation, key);
  const char *own = target->run ? target->run->handle : target->document->name;
  if (given && strcmp(given, own) != 0)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "All operations work on the call's %s, \"%.200s\".", key, own);
  json_object_del(operation, key);
  return true;
}

bool operation_check(Call *call, json_t *operation, const Target *target) {
  const OperationType *type = find_operation(argument_string(operation, "op"), &call->error);
  if (!type || !drop_own_target(call, operation, target)) return false;
  json_object_del(operation, "op");
  respell(operation, "on_load", "onLoad");
  respell(operation, "on_tick", "onTick");
  Parameters parameters =
      type->parameters ? *type->parameters : tools_own_parameters(tools_find(type->name, NULL));
  return arguments_check(operation, parameters, type->name, &call->error) &&
         operation_finish(call, operation, type->name);
}

/* Making */

typedef struct {
  Edit *edit;
  const json_t *given;
  json_t *made;
  OperationResult *result;
  Error *error;
} Many;

/* The operation without the key that makes it many, for the caller to finish. */
static json_t *plain_copy(const Many *many) {
  json_t *plain = json_copy((json_t *)many->given);
  json_object_del(plain, "each");
  json_object_del(plain, "repeat");
  return plain;
}

/* Takes over `plain`. */
static bool apply_plain(const Many *many, json_t *plain) {
  EditResult one;
  bool ok = edit_apply(many->edit, plain, &one, many->error);
  many->result->single.deleted += one.deleted;
  if (one.entity.slot) array_push(&many->result->entities, one.entity);
  array_free(&one.rewrote);
  if (many->made) json_array_append(many->made, plain);
  json_decref(plain);
  return ok;
}

static bool apply_each(const Many *many, const json_t *filters) {
  World *world = many->edit->world;
  Entities found = {0};
  bool ok = entities_filter(world, filters, &found, many->error) &&
            (found.count || error_set(many->error, ERROR_NOT_FOUND,
                                      "No entity fits every filter, so nothing was changed. "
                                      "entity_find takes the same ones."));
  if (!ok) error_prepend(many->error, "each: ");
  many->result->count = found.count;
  for (size_t i = 0; ok && i < found.count; i++) {
    if (!entity_exists(world, found.items[i])) continue; /* it went with its parent */
    json_t *plain = plain_copy(many);
    json_object_set_new(plain, "entity", json_sprintf("#%u", found.items[i].id));
    ok = apply_plain(many, plain);
  }
  array_free(&found);
  return ok;
}

static json_t *numbered_name(const char *name, size_t number) {
  Buffer text = {0};
  for (const char *hole; (hole = strstr(name, "{n}")); name = hole + strlen("{n}"))
    buffer_format(&text, "%.*s%zu", (int)(hole - name), name, number);
  buffer_add_string(&text, name);
  json_t *json = json_string(buffer_string(&text));
  buffer_free(&text);
  return json;
}

static bool has_room_for_more(const World *world, Entity first, size_t more, Error *error) {
  size_t size = 0;
  each_inside (inner, world, first) size++;
  if (world->state.entities + size * more > MAX_ENTITIES)
    return error_set(error, ERROR_LIMIT,
                     "A scene holds at most 2,000,000 entities, and this would make it %zu.",
                     world->state.entities + size * more);
  return headroom_check(size * more * BYTES_TO_COPY_AN_ENTITY, error);
}

/* Row by row, from where the first one stands. */
static bool apply_repeat(const Many *many, const json_t *repeat) {
  World *world = many->edit->world;
  size_t columns = (size_t)argument_integer(repeat, "columns", 1);
  size_t count = many->result->count = columns * (size_t)argument_integer(repeat, "rows", 1);
  if (count > MOST_REPEATS)
    return error_set(many->error, ERROR_LIMIT, "`repeat` makes at most %d, not %zu.", MOST_REPEATS,
                     count);
  Value step = value_vector(vec2(1, 1));
  if (argument_json(repeat, "step") &&
      !field_parse(world->texts, &entity_fields[ENTITY_SCALE], argument_json(repeat, "step"), &step,
                   many->error))
    return error_within(many->error, "repeat.step: ");
  const char *name = argument_string(many->given, "name");
  Vec2 origin = {0};
  for (size_t i = 0; i < count; i++) {
    json_t *plain = plain_copy(many);
    size_t column = i % columns, row = i / columns;
    if (name) json_object_set_new(plain, "name", numbered_name(name, i + 1));
    if (argument_json(plain, "index"))
      json_object_set_new(plain, "index",
                          json_integer(argument_integer(plain, "index", 0) + (json_int_t)i));
    if (i)
      json_object_set_new(plain, "position",
                          json_pack("[ff]", origin.x + step.vector.x * (double)column,
                                    origin.y + step.vector.y * (double)row));
    if (!apply_plain(many, plain)) return false;
    if (i) continue;
    Entity first = many->result->entities.items[0];
    origin = entity_get(world, first, ENTITY_POSITION).vector;
    if (!has_room_for_more(world, first, count - 1, many->error)) return false;
  }
  return true;
}

bool operation_apply(Edit *edit, const json_t *operation, json_t *made, OperationResult *result,
                     Error *error) {
  const json_t *each = argument_json(operation, "each");
  const json_t *repeat = argument_json(operation, "repeat");
  *result = (OperationResult){.is_many = each || repeat};
  if (each) return apply_each(&(Many){edit, operation, made, result, error}, each);
  if (repeat) {
    /* Or the second would find two of the name that it is a copy of. */
    json_t *fixed = json_copy((json_t *)operation);
    static const char *const keys[] = {"copyOf", "parent"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
      const json_t *name = argument_json(fixed, keys[i]);
      Entity entity = name ? lookup_entity_json(edit->world, name, NULL) : NO_ENTITY;
      if (entity.id) json_object_set_new(fixed, keys[i], json_sprintf("#%u", entity.id));
    }
    bool ok = apply_repeat(&(Many){edit, fixed, made, result, error}, repeat);
    json_decref(fixed);
    return ok;
  }
  if (made) json_array_append(made, (json_t *)operation);
  return edit_apply(edit, operation, &result->single, error);
}

void operation_result_free(OperationResult *result) {
  array_free(&result->single.rewrote);
  array_free(&result->entities);
}

bool operation_locate_error(Call *call, size_t index) {
  call->error.op = (int)index;
  return error_within(&call->error, "Operation %zu: ", index);
}

const char *operations_summarize(Call *call, const json_t *operations) {
  static const char *const keys[] = {"op",        "entity", "copyOf", "prefab", "name",
                                     "component", "what",   "from",   "to"};
  Buffer *summary = call_buffer(call);
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    const char *word = argument_string(json_array_get(operations, 0), keys[i]);
    if (word) buffer_format(summary, "%s%.60s", i ? " " : "", word);
  }
  if (json_array_size(operations) > 1)
    buffer_format(summary, ", and %zu more", json_array_size(operations) - 1);
  return buffer_string(summary);
}
