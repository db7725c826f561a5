/* Conditions: a reading, a comparison and a value. */
#include "engine/game/component_api.h"
#include "engine/query/reading.h"
#include "engine/reflect/json_keys.h"

static bool is_ordering(Comparison comparison) {
  return comparison >= COMPARE_LESS && comparison <= COMPARE_GREATER_OR_EQUAL;
}

/* A condition that could never hold is refused, so that nobody waits for it. */
static bool check_value(World *world, Value now, Condition *condition, Error *error) {
  const Reading *reading = &condition->reading;
  const Field *field = reading->inside ? NULL : reading->field;
  bool may_change_kind = reading->source == READ_VARIABLE || reading->source == READ_LUA ||
                         (reading->field && !field) || (field && field->kind == KIND_ANY);
  double number;
  if (is_ordering(condition->comparison)) {
    if (!may_change_kind && now.kind != VALUE_NONE && !value_as_number(now, &number))
      return error_set(error, ERROR_INVALID_ARGUMENT, "it is no number, so it has no order.%s",
                       now.kind == VALUE_VECTOR ? " Compare its .x or .y." : "");
    return field_convert(world->texts, &(Field){.kind = KIND_NUMBER}, condition->value,
                         &condition->value, error);
  }
  if (condition->comparison == COMPARE_CONTAINS || may_change_kind) return true;
  if (comparison_is_null(world, condition->value)) return true;
  if (field && field->kind == KIND_ENUM)
    return field_convert(world->texts, field, condition->value, &condition->value, error);
  return comparison_coerce(world->texts, now, &condition->value, error);
}

/* By its field too, since a reading in a scene that is not on is null for now. */
static bool is_boolean(const Reading *reading, Value now) {
  return now.kind == VALUE_BOOLEAN || reading->source == READ_EXISTS ||
         reading->source == READ_FLAG || (reading->field && reading->field->kind == KIND_BOOLEAN);
}

static bool parse_comparison(World *world, const json_t *json, Condition *condition, Error *error) {
  const char *op;
  if (!keys_string(json, "op", &op, error) || !keys_check_constant(json, error) ||
      !comparison_parse(op ? op : "==", &condition->comparison, error))
    return false;
  Value now = reading_get(world, &condition->reading);
  if (condition->comparison == COMPARE_CHANGED && !world->texts->is_transient)
    text_pin(world->texts, value_held_text(now));
  const json_t *value = json_object_get(json, "value");
  if (condition->comparison == COMPARE_CHANGED)
    condition->value = now;
  else if (value && !condition->reading.is_test)
    condition->value = value_from_json(world->texts, value);
  else if (is_boolean(&condition->reading, now))
    condition->value = value_boolean(true);
  else
    return error_set(error, ERROR_INVALID_ARGUMENT, "\"value\" is missing.");
  return check_value(world, now, condition, error);
}

bool condition_parse(World *world, const json_t *json, Entity entity, const char *extra_key,
                     Condition *condition, Error *error) {
  const char *const keys[] = {"entity",  "field", "op",      "value", "scene",
                              "message", "lua",   extra_key, NULL};
  const char *const message_keys[] = {"message", extra_key, NULL};
  const char *message;
  *condition = (Condition){0};
  if (!keys_check(json, "A condition", keys, error) ||
      !keys_string(json, "message", &message, error))
    return false;
  if (message) {
    condition->message = text_of(world->texts, message);
    if (!*message) return error_set(error, ERROR_INVALID_ARGUMENT, "\"message\" is empty.");
    return keys_check(json, "A condition on a message", message_keys, error);
  }
  if (!entity_exists(world, entity)) entity = NO_ENTITY;
  condition->reading.is_test =
      keys_get(json, "lua") && !keys_get(json, "op") && !keys_get(json, "value");
  if (!reading_parse_keys(world, json, entity, &condition->reading, error)) return false;
  return parse_comparison(world, json, condition, error) ||
         error_within(error,
                      "The condition on %.100s: ", world_chars(world, condition->reading.key));
}

bool condition_holds(World *world, const Condition *condition) {
  return !condition->message && comparison_holds(world, reading_get(world, &condition->reading),
                                                 condition->comparison, condition->value);
}
