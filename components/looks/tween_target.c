#include "components/looks/tween_target.h"

#include <ctype.h>

#include "components/spatial/motion.h"
#include "engine/query/reading.h"

static bool is_property_of(const ComponentType *type, const Field *field) {
  array_each (property, &type->properties)
    if (property == field) return true;
  return false;
}

bool tween_target_find(World *world, Entity entity, Text name, TweenTarget *target, Error *error) {
  Reading reading;
  if (!reading_bind(world, entity, world_chars(world, name), &reading, error)) return false;
  bool is_property = reading.source == READ_COMPONENT && reading.type != &tween_type &&
                     is_property_of(reading.type, reading.field);
  Kind kind = is_property || reading.source == READ_ENTITY_KEY ? reading.field->kind : KIND_NONE;
  if (kind != KIND_NUMBER && kind != KIND_INTEGER && kind != KIND_VECTOR && kind != KIND_COLOR)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"%.100s\" can't be tweened. What can: position, rotation, scale, and "
                     "another component's property that is a number, a vector or a color.",
                     world_chars(world, name));
  *target = (TweenTarget){entity, .field = reading.field};
  if (is_property)
    target->component = component_find_nth(world, entity, reading.type->index, reading.ordinal);
  if (reading.inside)
    target->axis = tolower(*world_chars(world, reading.inside)) == 'x' ? AXIS_X : AXIS_Y;
  return true;
}

bool tween_target_is_looks(const World *world, TweenTarget target) {
  return target.component && field_is_looks(component_type(world, target.component), target.field);
}

bool tween_target_convert(World *world, TweenTarget target, Value given, bool is_step, Value *value,
                          Error *error) {
  Field field = *target.field;
  if (target.field == &entity_fields[ENTITY_SCALE]) field.is_factor = true;
  if (target.axis) field.kind = KIND_NUMBER, field.is_factor = false;
  if (is_step) field.has_min = field.has_max = false;
  return field_convert(world->texts, &field, given, value, error);
}

static EntityKey key_of(TweenTarget target) { return (EntityKey)(target.field - entity_fields); }

static Value whole_value(const World *world, TweenTarget target) {
  return target.component ? component_peek(world, target.component, target.field)
                          : entity_get(world, target.entity, key_of(target));
}

Value tween_target_get(const World *world, TweenTarget target) {
  Value whole = whole_value(world, target);
  if (!target.axis) return whole;
  return value_number(target.axis == AXIS_X ? whole.vector.x : whole.vector.y);
}

static double fitted(const Field *field, double number) {
  number = saturated(number);
  if (field->has_min) number = fmax(number, field->min);
  if (field->has_max) number = fmin(number, field->max);
  return field->kind == KIND_INTEGER ? clamp_to_int(round(number)) : number + 0.0;
}

static void store(Game *game, TweenTarget target, Value value, bool travels) {
  World *world = game->world;
  const Field *field = target.field;
  Value old = whole_value(world, target);
  if (target.axis == AXIS_X) value = value_vector(vec2(value.number, old.vector.y));
  if (target.axis == AXIS_Y) value = value_vector(vec2(old.vector.x, value.number));
  if (value.kind == VALUE_NUMBER) value = value_number(fitted(field, value.number));
  if (value.kind == VALUE_VECTOR)
    value = value_vector(vec2(fitted(field, value.vector.x), fitted(field, value.vector.y)));
  if (value_equal(value, old)) return;
  if (target.component)
    component_set(world, target.component, field, value);
  else if (travels && key_of(target) == ENTITY_POSITION)
    motion_move(game, target.entity, value.vector);
  else
    entity_set(world, target.entity, key_of(target), value);
}

void tween_target_set(Game *game, TweenTarget target, Value value) {
  store(game, target, value, true);
}

void tween_target_jump(Game *game, TweenTarget target, Value value) {
  store(game, target, value, false);
}
