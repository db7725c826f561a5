#include "components/tables/table_row.h"

#include "base/spelling.h"
#include "components/tables/dice.h"
#include "generated/components.h"

struct Binding {
  int column;
  const ComponentType *type;
  int number; /* among the entity's components of that type, from 1 */
  const Field *field;
};

static TypeSet types_of(const RowPlan *plan) {
  TypeSet own = plan->world ? entity_node(plan->world, plan->entity)->types : (TypeSet){0};
  return type_set_without(type_set_union(own, plan->added), TYPES(TYPE_TABLE_VALUES));
}

static const Field *property_named(const ComponentType *type, const char *name) {
  array_each (property, &type->properties)
    if (spelling_same(property->key, name)) return property;
  return NULL;
}

static void bind(RowPlan *plan, Binding binding, Check *check) {
  if (plan->count == plan->capacity) {
    plan->capacity = MAX(plan->capacity * 2, 16);
    Binding *grown = arena_new(check->scratch, Binding, plan->capacity);
    if (plan->count) memcpy(grown, plan->bindings, plan->count * sizeof *grown);
    plan->bindings = grown;
  }
  plan->bindings[plan->count++] = binding;
}

/* What is printed on a card is never also the colour of its Sprite or the value of its Text. */
static bool is_on_card_face(const char *name) {
  static const char *const keys[] = {"title", "text", "value", "kind", "color", "image"};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (spelling_same(keys[i], name)) return true;
  return false;
}

/* Binds "max", "Health", "Health.max" or "CardEffect#2.damage". False if it means nothing here. */
static bool bind_target(RowPlan *plan, const char *target, int column, bool is_header,
                        Check *check) {
  const char *dot = strchr(target, '.'), *key = dot ? dot + 1 : target;
  const char *owner = dot ? arena_copy(check->scratch, target, strcspn(target, "#.")) : NULL;
  const char *hash = dot ? memchr(target, '#', (size_t)(dot - target)) : NULL;
  int number = hash ? clamp_to_int((double)strtol(hash + 1, NULL, 10)) : 1;
  TypeSet types = types_of(plan);
  if (!owner && type_set_has(types, TYPE_CARD) && is_on_card_face(key)) types = TYPES(TYPE_CARD);

  size_t before = plan->count;
  each_type (index, types) {
    const ComponentType *type = engine_type(check->world->engine, index);
    if (owner && !spelling_same(owner, type->name)) continue;
    if (number != 1 && (number < 1 || !plan->world ||
                        !component_find_nth(plan->world, plan->entity, index, number - 1)))
      continue;
    const Field *field = property_named(type, key);
    if (!field && !owner && type->main && spelling_same(key, type->name))
      field = property_named(type, type->main);
    /* A column that meant nothing to an older version must not start to set a newer property. */
    if (field && field->since && is_header && !owner) continue;
    if (field) bind(plan, (Binding){column, type, number, field}, check);
  }
  return plan->count > before;
}

static bool no_such_target(const RowPlan *plan, const char *target, Check *check) {
  error_fill(check->error, ERROR_NOT_FOUND, "The entity has no property \"%.100s\".", target);
  Nearest nearest = {.wanted = target};
  each_type (index, types_of(plan)) {
    const ComponentType *type = engine_type(check->world->engine, index);
    array_each (property, &type->properties)
      nearest_offer(&nearest, arena_format(check->scratch, "%s.%s", type->name, property->key));
  }
  return nearest_explain(&nearest, check->error);
}

static const char *trimmed(Arena *arena, const char *from, const char *to) {
  while (from < to && strchr(" \t\r", *from)) from++;
  while (from < to && strchr(" \t\r", to[-1])) to--;
  return arena_copy(arena, from, (size_t)(to - from));
}

/* A line with no "=" is both the property and the column. */
static bool bind_line(RowPlan *plan, const char *line, Check *check) {
  const char *end = line + strlen(line), *equals = strchr(line, '=');
  const char *target = trimmed(check->scratch, line, equals ? equals : end);
  if (!*target && !equals) return true;
  const char *header = equals ? trimmed(check->scratch, equals + 1, end) : target;
  int column = table_column(plan->table, header, check->error);
  if (column >= 0 &&
      (bind_target(plan, target, column, false, check) || no_such_target(plan, target, check)))
    return true;
  return error_within(check->error, "\"%.100s\" in sets: ", line);
}

bool row_plan_make(RowPlan *plan, Check *check) {
  const TableValues *values =
      plan->world ? (TableValues *)component_find(plan->world, plan->entity, TYPE_TABLE_VALUES)
                  : NULL;
  TextSpan lines = text_items(check->world->texts, values ? values->sets : 0);
  for (size_t i = 0; i < lines.count; i++)
    if (!bind_line(plan, world_chars(check->world, lines.items[i]), check)) return false;
  if (plan->count) return true;

  for (int column = 0; column < table_column_count(plan->table); column++) {
    const char *header = table_column_name(plan->table, column);
    if (column + 1 != plan->unused[0] && column + 1 != plan->unused[1] &&
        !spelling_same(header, "Name"))
      bind_target(plan, header, column, true, check);
  }
  return true;
}

/* A table in JSON may hold an array or an object, which is then the cell's text. */
static bool convert_text(Texts *texts, const Field *field, const char *cell, Value *value,
                         Error *error) {
  bool may_be_json = strchr("[{", *cell) && field->kind != KIND_TEXT && field->kind != KIND_LINK;
  json_t *json = may_be_json ? json_loads(cell, 0, NULL) : NULL;
  bool fits = json ? field_parse(texts, field, json, value, error)
                   : field_convert(texts, field, value_text(text_of(texts, cell)), value, error);
  json_decref(json);
  if (field == &card_effect_type.properties.items[CARD_EFFECT_DAMAGE_ROLL])
    return fits && dice_parse(cell, &(Dice){0}, error);
  return fits;
}

static bool read_cell(const Table *table, int row, const Binding *binding, Value *value,
                      Check *check) {
  const char *cell = table_cell(table, row, binding->column);
  if (!*cell) return true;
  const Field *field = binding->field;
  Texts *texts = check->world->texts;
  if (field->kind == KIND_NUMBER || field->kind == KIND_INTEGER) {
    double number = 0;
    if (!table_number(table, row, binding->column, &number, check->error)) return false;
    if (field_convert(texts, field, value_number(number), value, check->error)) return true;
  } else if (convert_text(texts, field, cell, value, check->error)) {
    return true;
  }
  error_prepend(check->error, "%s.%s: ", binding->type->name, field->key);
  return table_locate_error(table, row, binding->column, check->error);
}

const Value *row_plan_read(const RowPlan *plan, int row, Check *check) {
  Value *values = arena_new(check->scratch, Value, plan->count);
  for (size_t i = 0; i < plan->count; i++)
    if (!read_cell(plan->table, row, &plan->bindings[i], &values[i], check)) return NULL;
  return values;
}

bool row_plan_uses(const RowPlan *plan, int column) {
  for (size_t i = 0; i < plan->count; i++)
    if (plan->bindings[i].column == column) return true;
  return false;
}

void row_plan_check_media(const RowPlan *plan, int row, Map *reported, Check *check) {
  enum { MOST_REPORTED = 50 };
  for (size_t i = 0; i < plan->count && reported->count <= MOST_REPORTED; i++) {
    const Binding *binding = &plan->bindings[i];
    NameKind kind = binding->field->names;
    const char *cell = table_cell(plan->table, row, binding->column);
    if (!NAME_IS_MEDIA(kind) || !*cell) continue;
    Text name = text_of(check->world->texts, cell);
    Error error;
    if (map_get(reported, name) || content_find_media(check->content, kind, cell, &error)) continue;
    map_set(reported, name, true);
    table_locate_error(plan->table, row, binding->column, &error);
    check_warn(check, "asset_not_found", "table", "%s%s", error.message,
               reported->count > MOST_REPORTED ? " The rows after it were not checked." : "");
  }
}

void row_plan_apply(const RowPlan *plan, const Value *values, World *world, Entity entity) {
  /* A property that follows another is set last, or setting that one could carry it along. */
  for (int is_follower = 0; is_follower < 2; is_follower++)
    for (size_t i = 0; i < plan->count; i++) {
      const Binding *binding = &plan->bindings[i];
      if (values[i].kind == VALUE_NONE || (binding->field->follows != NULL) != is_follower)
        continue;
      component_set(world,
                    component_find_nth(world, entity, binding->type->index, binding->number - 1),
                    binding->field, values[i]);
    }
}
