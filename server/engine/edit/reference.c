#include "engine/edit/reference.h"

#include <assert.h>

#include "base/spelling.h"
#include "engine/edit/tagged_names.h"
#include "engine/format/unknown.h"
#include "engine/reflect/field.h"
#include "engine/steps/script.h"

const Field *references_taken_by(const Registry *registry, const char *name) {
  const char *dot = strchr(name, '.');
  for (size_t i = 0; *name && i < registry->type_count; i++) {
    const Action *found = type_find_action(registry->types[i], dot ? dot + 1 : name);
    if (found && found->takes.names) return &found->takes;
  }
  return NULL;
}

static bool is_action_value(const Field *field) {
  return field->editor && strcmp(field->editor, "actionValue") == 0;
}

bool references_may_be_in(const Field *property) {
  return property->names || property->tag || is_action_value(property);
}

static Text action_of(const World *world, const Component *component) {
  array_each (property, &component_type(world, component)->properties)
    if (property->names == NAMES_ACTION) return component_get(world, component, property).text;
  return 0;
}

static bool is_asked_by_key(const Registry *registry, const char *output, const char *colon) {
  const char *dot = memchr(output, '.', (size_t)(colon - output)), *start = dot ? dot + 1 : output;
  char name[64] = "";
  memcpy(name, start, MIN((size_t)(colon - start), sizeof name - 1));
  for (size_t i = 0; i < registry->type_count; i++) {
    const Field *field = fields_find(registry->types[i]->outputs, name);
    if (field && field->by == NAMES_KEY) return true;
  }
  return false;
}

/* "Left:Enemy" names a team as well as an output. A script's "Value:lives" does not. */
static Text visit_output_team(const World *world, Reference reference, Visitor visitor) {
  const char *output = world_chars(world, reference.name), *colon = strchr(output, ':');
  if (!colon || is_asked_by_key(world->engine->registry, output, colon)) return reference.name;
  Reference team = reference;
  team.kind = NAMES_TEAM;
  team.name = text_of(world->texts, colon + 1 + strspn(colon + 1, " "));
  Text renamed = team.name ? visitor.visit(visitor.context, &team) : 0;
  if (renamed == team.name) return reference.name;
  return text_format(world->texts, "%.*s:%s", (int)(colon - output), output,
                     world_chars(world, renamed));
}

static Text visit_name(const World *world, Reference reference, Visitor visitor) {
  if (!reference.name) return 0;
  reference.name = visitor.visit(visitor.context, &reference);
  return reference.kind == NAMES_OUTPUT ? visit_output_team(world, reference, visitor)
                                        : reference.name;
}

static Text visit_list(const World *world, Reference reference, Visitor visitor) {
  assert(reference.component && reference.field->kind == KIND_NAMES);
  Text whole = reference.name;
  const Names *names = (const void *)((const char *)reference.component + reference.field->offset);
  TextSpan items = text_items(world->texts, names->items);
  if (items.count == 1 && items.items[0] == whole) return visit_name(world, reference, visitor);
  Buffer joined = {0};
  Map seen = {0};
  bool has_changed = false;
  for (size_t i = 0; i < items.count; i++) {
    reference.name = items.items[i];
    Text name = visit_name(world, reference, visitor);
    /* A rename that merges two names leaves one. */
    uint32_t was = name ? map_get(&seen, name) : 0;
    has_changed |= name != reference.name;
    if (!name || (was && was != reference.name)) continue;
    map_set(&seen, name, reference.name);
    if (joined.length) buffer_add_string(&joined, ", ");
    buffer_add_string(&joined, world_chars(world, name));
  }
  if (has_changed) whole = text_of(world->texts, buffer_string(&joined));
  buffer_free(&joined);
  map_free(&seen);
  return whole;
}

Text reference_owner(const World *world, const Reference *reference) {
  const Component *component = reference->component;
  if (!component || !reference->field->of) return 0;
  Fields properties = component_type(world, component)->properties;
  return component_get(world, component, fields_find(properties, reference->field->of)).text;
}

Value references_in_property(const World *world, Component *component, const Field *property,
                             Visitor visitor) {
  Value value = component_get(world, component, property);
  if (property->tag && tagged_names_visit(world, component, property, visitor, &value))
    return value;
  if (value.kind != VALUE_TEXT || !value.text) return value;
  const Field *naming = is_action_value(property)
                            ? references_taken_by(world->engine->registry,
                                                  world_chars(world, action_of(world, component)))
                            : property;
  if (!naming || !naming->names) return value;
  Reference reference = {naming->names, naming->declares, value.text, component, .field = property};
  if (property->names == NAMES_ENTITY && reference_owner(world, &reference))
    reference.kind = NAMES_NOTHING; /* the entity is in another scene */
  return value_text(property->kind == KIND_NAMES ? visit_list(world, reference, visitor)
                                                 : visit_name(world, reference, visitor));
}

void references_in_component(const World *world, Component *component, Visitor visitor) {
  array_each (field, &component_type(world, component)->properties)
    if (references_may_be_in(field)) references_in_property(world, component, field, visitor);
}

typedef struct {
  const World *world;
  Text script;
  const Program *program;
  Visitor visitor;
} InScript;

static Reference reference_in_step(const InScript *in, StepIndex step, const Field *field,
                                   Text name) {
  Buffer place = {0};
  step_print_place(&place, in->world->engine->registry->steps, world_chars(in->world, in->script),
                   in->program->steps.items, step);
  Reference reference = {field->names,
                         field->declares,
                         name,
                         .field = field,
                         .script = in->script,
                         .step = text_intern(in->world->texts, place.bytes, place.length)};
  buffer_free(&place);
  return reference;
}

static Text visit_in_step(void *context, StepIndex step, const Field *field, Text name) {
  const InScript *in = context;
  return visit_name(in->world, reference_in_step(in, step, field, name), in->visitor);
}

/* The property that a reading's field means, where that holds a team, a message or a kind. */
static const Field *find_naming_property(const Registry *registry, const char *field) {
  const char *dot = strchr(field, '.'), *key = dot ? dot + 1 : field;
  char type_name[64] = "";
  if (dot) memcpy(type_name, field, MIN(strcspn(field, ".#"), sizeof type_name - 1));
  /* A bare `name` is the entity's, not its Team's. */
  if (!dot && fields_find((Fields){entity_fields, ENTITY_KEY_COUNT}, key)) return NULL;
  for (size_t i = 0; i < registry->type_count; i++) {
    const ComponentType *type = registry->types[i];
    const Field *found =
        !dot || spelling_same(type->name, type_name) ? type_find_readable(type, key) : NULL;
    if (!found || found->get) continue;
    /* An output that shows a property shares its place. */
    array_each (property, &type->properties)
      if (property->offset == found->offset &&
          (property->names == NAMES_TEAM || property->names == NAMES_MESSAGE ||
           property->names == NAMES_CARD_KIND))
        return property;
  }
  return NULL;
}

static bool replace_text(const World *world, json_t *string, Text old, Text name) {
  return name != old && json_string_set(string, world_chars(world, name)) == 0;
}

/* "flags.HasKey" names a flag, "variables.gold" a variable, and "Left:Red" a team. */
static Text visit_in_field(const World *world, Reference reference, Visitor visitor) {
  const char *field = world_chars(world, reference.name);
  int head = (int)strcspn(field, ".:");
  char source[16] = "";
  memcpy(source, field, MIN((size_t)head, sizeof source - 1));
  bool is_flag = spelling_same(source, "flags"), is_variable = spelling_same(source, "variables");
  if (!field[head] || !(is_flag || is_variable)) {
    reference.declares = false;
    return visit_output_team(world, reference, visitor);
  }
  reference.kind = is_flag ? NAMES_FLAG : NAMES_VARIABLE;
  reference.name = text_of(world->texts, field + head + 1);
  return text_format(world->texts, "%.*s%s", head + 1, field,
                     world_chars(world, visit_name(world, reference, visitor)));
}

bool references_in_reading(const World *world, json_t *json, Reference place, Visitor visitor) {
  static const Field FIELD = {.key = "field"}, VALUE = {.key = "value"};
  static const Field SCENE = {.names = NAMES_SCENE};
  json_t *field = step_written(json, "field"), *value = step_written(json, "value");
  if (!json_is_string(field)) return false;
  const char *key = json_string_value(field), *chars = json_string_value(value);
  const char *op = json_string_value(step_written(json, "op"));
  const Field *property = chars ? find_naming_property(world->engine->registry, key) : NULL;
  if (chars && spelling_same(key, "scene") && !step_written(json, "entity") && !place.declares &&
      !(op && spelling_same(op, "contains")))
    property = &SCENE;
  if (property && strchr(chars, ',')) return false;
  place.name = text_of(world->texts, property ? chars : key);
  place.field = property ? &VALUE : &FIELD;
  if (!property)
    return replace_text(world, field, place.name, visit_in_field(world, place, visitor));
  place.kind = property->names;
  place.declares = place.declares && property->declares;
  return replace_text(world, value, place.name, visit_name(world, place, visitor));
}

/* In a SET, or in a CHECK's condition. Returns whether any changed. */
static bool visit_in_reading(const InScript *in, StepIndex step) {
  json_t *written = in->program->written.items[step];
  json_t *condition = step_written(written, "condition");
  json_t *reading = condition ? condition : written;
  if (!step_written(reading, "field") || step_written(reading, "scene")) return false;
  Reference place = reference_in_step(in, step, &(Field){.declares = !condition}, 0);
  return references_in_reading(in->world, reading, place, in->visitor);
}

/* What the `with` of a DO names depends on its action. Returns whether it changed. */
static bool visit_in_action(const InScript *in, StepIndex step) {
  static const Field WITH = {.key = "with"};
  const World *world = in->world;
  const json_t *written = in->program->written.items[step];
  json_t *action = step_written(written, "do"), *with = step_written(written, "with");
  if (!json_is_string(action) || !json_is_string(with)) return false;
  const Field *takes = references_taken_by(world->engine->registry, json_string_value(action));
  if (!takes) return false;
  Text name = text_of(world->texts, json_string_value(with));
  Reference reference = reference_in_step(in, step, &WITH, name);
  reference.kind = takes->names;
  reference.declares = takes->declares;
  return replace_text(world, with, name, visit_name(world, reference, in->visitor));
}

/* A script that does not compile names nothing. */
Text references_in_script(const World *world, SceneScript script, Visitor visitor) {
  const StepTable *table = world->engine->registry->steps;
  Program program = {0};
  Text steps = script.steps;
  InScript in = {world, script.name, &program, visitor};
  if (program_compile(&program, table, world->texts, "", world_chars(world, steps), NULL)) {
    bool has_changed = program_visit_names(&program, table, world->texts, visit_in_step, &in);
    for (StepIndex step = 1; step < program.steps.count; step++) {
      has_changed |= visit_in_reading(&in, step);
      has_changed |= visit_in_action(&in, step);
    }
    if (has_changed) steps = json_to_text(world->texts, program.json);
  }
  program_free(&program);
  return steps;
}

static bool names_anything(const ComponentType *type) {
  array_each (property, &type->properties)
    if (property->names || property->tag) return true;
  return false;
}

Component *references_next_component(const World *world, const Component *after) {
  uint32_t row = after ? component_id_row(after->id) + 1 : 0;
  for (uint32_t index = after ? component_id_type(after->id) : 0;
       index < world->engine->registry->type_count; index++, row = 0) {
    const ComponentType *type = engine_type(world->engine, index);
    const Pool *pool = &world->pools[index];
    if (!row && (!pool->state.count || !names_anything(type))) continue;
    for (; row < pool->meta.count; row++) {
      Component *component = slab_at(&pool->rows, row, type->size);
      if (component->entity.slot) return component;
    }
  }
  return NULL;
}

void references_in_world(const World *world, Visitor visitor) {
  for (Component *component = NULL; (component = references_next_component(world, component));)
    references_in_component(world, component, visitor);
  visit_name(world, (Reference){NAMES_SCRIPT, .name = world->scene.on_load}, visitor);
  visit_name(world, (Reference){NAMES_SCRIPT, .name = world->scene.on_tick}, visitor);
  array_each (script, &world->scripts) references_in_script(world, *script, visitor);
}

bool reference_applies(const World *world, const Reference *reference) {
  const Component *component = reference->component;
  if (!component || !reference->field->applies_json) return true;
  json_t *rule = json_loads(reference->field->applies_json, 0, NULL);
  const Field *other = fields_find(component_type(world, component)->properties,
                                   json_string_value(json_object_get(rule, "key")));
  Value value = field_shown(other, component_get(world, component, other));
  const json_t *values = json_object_get(rule, "is");
  double number = 0;
  bool applies =
      !values &&
      (value_as_number(value, &number) ? number != 0 : value.kind != VALUE_NONE && value.text);
  for (size_t i = 0; i < json_array_size(values); i++)
    applies |= value_equal(value, value_from_json(world->texts, json_array_get(values, i)));
  json_decref(rule);
  return applies;
}

void reference_print_place(Buffer *out, const World *world, const Reference *reference) {
  if (reference->component) {
    entity_print_path(out, world, reference->component->entity);
    buffer_add_string(out, "'s ");
    component_print_name(out, world, reference->component);
    buffer_format(out, ".%s", reference->field->key);
  } else if (reference->script) {
    buffer_format(out, "In %s", world_chars(world, reference->step));
  } else {
    buffer_add_string(out, reference->name == world->scene.on_load ? "onLoad" : "onTick");
  }
}

static void add_to(Map *counts, Text name, int by) {
  assert(by == 1 || by == -1);
  if (name) map_set(counts, name, map_get(counts, name) + (uint32_t)by);
}

static void count_entity(const NameCounter *count, Text name) {
  Texts *texts = count->world->texts;
  const char *at = text_chars(texts, name);
  add_to(&count->counts->used[NAMES_ENTITY], text_folded(texts, name), count->by);
  if (!strchr(at, '/')) return;
  for (size_t length; *at; at += length + (at[length] == '/')) {
    length = strcspn(at, "/");
    Text step = text_folded(texts, text_intern(texts, at, length));
    add_to(&count->counts->used[NAMES_ENTITY], step, count->by);
    add_to(&count->counts->in_paths, step, count->by);
  }
}

static Text count_reference(void *context, const Reference *reference) {
  const NameCounter *count = context;
  NameCounts *counts = count->counts;
  NameKind kind = reference->kind;
  Text name = reference->name;
  if (kind == NAMES_ENTITY || kind == NAMES_ENTITY_OR_TEAM) count_entity(count, name);
  if (kind == NAMES_ENTITY) return name;
  if (kind == NAMES_ENTITY_OR_TEAM) kind = NAMES_TEAM;
  Text folded = text_folded(count->world->texts, name);
  bool declares = reference->declares && reference_applies(count->world, reference);
  bool is_member = reference->field && reference->field->is_team;
  if (kind == NAMES_MESSAGE && declares &&
      strstr(world_chars(count->world, name), TEAM_PLACEHOLDER))
    add_to(&counts->patterns, name, count->by);
  if (kind == NAMES_TEAM && (declares || is_member))
    add_to(is_member ? &counts->members : &counts->listed_teams, folded, count->by);
  if (name && count->by > 0 && (declares || !map_get(&counts->spellings, folded)))
    map_set(&counts->spellings, folded, name);
  add_to(declares ? &counts->declared[kind] : &counts->used[kind], folded, count->by);
  return name;
}

Visitor name_counts_visitor(NameCounter *count) { return (Visitor){count_reference, count}; }

void name_counts_add(NameCounts *counts, const World *world, const Reference *reference, int by) {
  count_reference(&(NameCounter){counts, world, by}, reference);
}

void name_counts_build(NameCounts *counts, const World *world) {
  name_counts_free(counts);
  references_in_world(world, name_counts_visitor(&(NameCounter){counts, world, 1}));
}

void name_counts_free(NameCounts *counts) {
  for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++) {
    map_free(&counts->used[kind]);
    map_free(&counts->declared[kind]);
  }
  map_free(&counts->spellings);
  map_free(&counts->in_paths);
  map_free(&counts->patterns);
  map_free(&counts->listed_teams);
  map_free(&counts->members);
  *counts = (NameCounts){0};
}

bool name_counts_uses(const NameCounts *counts, const World *world, NameKind kind, Text name) {
  return name && map_get(&counts->used[kind], text_folded(world->texts, name));
}

bool name_counts_declares(const NameCounts *counts, const World *world, NameKind kind, Text name) {
  return name && map_get(&counts->declared[kind], text_folded(world->texts, name));
}

Text pattern_fill(Texts *texts, Text pattern, Text team) {
  Buffer filled = {0};
  const char *at = text_chars(texts, pattern);
  for (const char *placeholder; (placeholder = strstr(at, TEAM_PLACEHOLDER));
       at = placeholder + strlen(TEAM_PLACEHOLDER)) {
    buffer_add(&filled, at, (size_t)(placeholder - at));
    buffer_add_string(&filled, text_chars(texts, team));
  }
  buffer_add_string(&filled, at);
  Text text = text_of(texts, buffer_string(&filled));
  buffer_free(&filled);
  return text;
}
