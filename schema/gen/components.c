/* components DIRECTORY SCHEMA...
 *
 * Writes components.h (every struct, and the functions that behaviour files must define), one
 * header for each behaviour file (its reflection table and update loop), and registry.c. */
#include <stdio.h>

#include "engine/reflect/type_set.h"
#include "schema/gen/component_spec.h"
#include "schema/gen/emit.h"

enum { MOST_TYPES = MAX_TYPES - 1 }; /* one is the unknown type */

/* A function that a behaviour file defines, and the thunk through which reflection calls it. */
typedef struct {
  const char *name; /* after the prefix */
  const char *result, *parameter;
  const char *thunk_result, *thunk_parameter;
  const char *argument, *wrapper;
  bool only_reads;
} Function;

typedef Array(Function) Functions;

static const char *qualifier(const Function *function) {
  return function->only_reads ? "const " : "";
}

static void add_getter(Functions *functions, const FieldSpec *field) {
  if (!field->getter || json_object_get(field->json, "field")) return;
  bool has_argument = json_object_get(field->json, "by");
  array_push(functions,
             (Function){field->getter + strlen("call_"), field->c_type,
                        has_argument ? ", Text name" : "", "Value", ", Text name",
                        has_argument ? ", name" : "", field->to_value, .only_reads = true});
}

static void add_action(Functions *functions, Arena *arena, const ActionSpec *action,
                       const char *verb, const char *result) {
  const FieldSpec *takes = &action->takes;
  Function function = {arena_format(arena, "%s_%s", verb, snake_case(arena, action->name)),
                       result,
                       "",
                       result,
                       ", const Action *action, Value with",
                       "",
                       ""};
  if (takes->key) {
    bool is_integer = strcmp(takes->kind, "KIND_INTEGER") == 0;
    function.parameter =
        arena_format(arena, ", %s %s", takes->c_type, snake_case(arena, takes->key));
    function.argument =
        arena_format(arena, ", %swith%s", is_integer ? "(int32_t)" : "", takes->from_value);
  }
  array_push(functions, function);
}

static Functions functions_of(const ComponentSpec *component) {
  Arena *arena = component->source.arena;
  Functions functions = {0};
  array_each (hook, &component->hooks) {
    const char *parameter = "", *argument = "";
    if (hook->extra) {
      parameter = arena_format(arena, ", %s %s", hook->extra_type, hook->extra);
      argument = arena_format(arena, ", %s", hook->extra);
    }
    array_push(&functions, (Function){hook->name, hook->result, parameter, hook->result, parameter,
                                      argument, "", hook->only_reads});
  }
  array_each (action, &component->actions) {
    if (action->has_guard) add_action(&functions, arena, action, "guard", "bool");
    add_action(&functions, arena, action, "do", "void");
  }
  array_each (field, &component->live) add_getter(&functions, field);
  array_each (field, &component->outputs) add_getter(&functions, field);
  return functions;
}

/* `emitted` holds the records so far, since schemas may share one. */
static void emit_structs(Buffer *code, const ComponentSpec *component, json_t *emitted) {
  const Source *source = &component->source;
  const char *name;
  json_t *record;
  json_object_foreach (json_object_get(source->root, "records"), name, record) {
    if (json_equal(json_object_get(emitted, name), record)) continue;
    json_object_set(emitted, name, record);
    FieldSpecs fields = fields_read(source, record, name, ROLE_PRIVATE);
    fields_emit_struct(code, source->arena, name, "", &fields);
    array_free(&fields);
  }
  FieldSpecs members = {0};
  array_each (field, &component->properties) array_push(&members, *field);
  array_each (field, &component->state) array_push(&members, *field);
  array_each (field, &component->cache) array_push(&members, *field);
  fields_emit_struct(code, source->arena, component->name, "  Component base;\n", &members);
  array_free(&members);
}

static void emit_constants(Buffer *code, const ComponentSpec *component) {
  Arena *arena = component->source.arena;
  const char *prefix = upper_case(arena, component->name);
  if (component->properties.count) {
    buffer_add_string(code, "enum {\n");
    array_each (property, &component->properties)
      buffer_format(code, "  %s_%s,\n", prefix, upper_case(arena, property->key));
    buffer_add_string(code, "};\n\n");
  }
  if (component->actions.count) {
    buffer_add_string(code, "enum {\n");
    array_each (action, &component->actions)
      buffer_format(code, "  %s_DO_%s,\n", prefix, upper_case(arena, action->name));
    buffer_add_string(code, "};\n\n");
  }
}

static void emit_declarations(Buffer *code, const ComponentSpec *component, json_t *emitted) {
  const char *type = component->name, *prefix = component->prefix;
  const char *constant = upper_case(component->source.arena, type);
  buffer_format(code, "/* %s */\n\n", type);
  emit_structs(code, component, emitted);
  emit_constants(code, component);
  buffer_format(
      code,
      "extern const ComponentType %2$s_type;\n\n"
      "static inline %1$s *%2$s_of(const Game *game, Entity entity) {\n"
      "  return component_find_sized(game->world, entity, TYPE_%3$s, sizeof(%1$s));\n}\n\n"
      "static inline %1$s *%2$s_first(const Game *game) {\n"
      "  return component_next_sized(game->world, TYPE_%3$s, NULL, sizeof(%1$s));\n}\n\n"
      "static inline %1$s *%2$s_next(const Game *game, const %1$s *after) {\n"
      "  return component_next_sized(game->world, TYPE_%3$s, &after->base, sizeof *after);\n}\n\n",
      type, prefix, constant);
  Functions functions = functions_of(component);
  array_each (function, &functions)
    buffer_format(code, "%1$s %2$s_%3$s(%4$sGame *, Entity, %4$s%5$s *%6$s);\n", function->result,
                  prefix, function->name, qualifier(function), type, function->parameter);
  array_free(&functions);
  buffer_add_char(code, '\n');
}

static void emit_thunks(Buffer *code, const ComponentSpec *component) {
  Functions functions = functions_of(component);
  array_each (function, &functions) {
    bool returns = strcmp(function->thunk_result, "void") != 0;
    buffer_format(code, "static %1$s call_%2$s(%3$sGame *game, %3$sComponent *component%4$s) {\n",
                  function->thunk_result, function->name, qualifier(function),
                  function->thunk_parameter);
    buffer_format(code, "  %s%s(%s_%s(game, component->entity, (%s%s *)component%s));\n}\n\n",
                  returns ? "return " : "", function->wrapper, component->prefix, function->name,
                  qualifier(function), component->name, function->argument);
  }
  array_free(&functions);
  if (component->phase)
    buffer_format(code,
                  "__attribute__((flatten)) static void call_update_all(Game *game, Pool *pool) {\n"
                  "  pool_update(game, pool, sizeof(%s), call_update);\n}\n\n",
                  component->name);
}

static void emit_actions(Buffer *code, const ComponentSpec *component) {
  const Source *source = &component->source;
  if (!component->actions.count) return;
  buffer_add_string(code, "  .actions = {(const Action[]){\n");
  array_each (action, &component->actions) {
    const char *name = snake_case(source->arena, action->name);
    buffer_format(
        code, "    {.name = \"%s\", .description = FOR_MAKERS(%s), .run = call_do_%s", action->name,
        c_string(source->arena, source_string(source, action->json, "description")), name);
    buffer_format(code, ", .sends = %s",
                  c_strings(source->arena, source_strings(source, action->json, "sends")));
    buffer_format(code, ", .since = %s",
                  c_string(source->arena, source_optional_string(source, action->json, "since")));
    if (action->is_deferred) buffer_add_string(code, ", .is_deferred = true");
    if (action->has_guard) buffer_format(code, ", .guard = call_guard_%s", name);
    if (action->takes.key) {
      buffer_add_string(code, ", .takes = ");
      field_emit(code, source, component->name, &action->takes);
    }
    buffer_add_string(code, "},\n");
  }
  buffer_format(code, "  }, %zu},\n", component->actions.count);
}

static void emit_fields(Buffer *code, const ComponentSpec *component, const char *member,
                        const FieldSpecs *fields) {
  buffer_format(code, "  .%s = ", member);
  fields_emit(code, &component->source, component->name, fields);
  buffer_add_string(code, ",\n");
}

static void emit_type(Buffer *code, const ComponentSpec *component) {
  static const char *const strings[] = {"module", "main", "since"};
  static const char *const flags[][2] = {
      {"repeats", "repeats"},  {"system", "is_system"},        {"clickable", "is_clickable"},
      {"ground", "is_ground"}, {"remembers", "remembers"},     {"actsOnce", "acts_once"},
      {"looks", "is_looks"},   {"ignoresData", "ignores_data"}};
  const Source *source = &component->source;
  const json_t *root = source->root;
  Arena *arena = source->arena;
  buffer_format(code, "const ComponentType %s_type = {\n", component->prefix);
  buffer_format(code, "  .name = \"%s\",\n  .size = sizeof(%s),\n  .index = TYPE_%s,\n",
                component->type, component->name, upper_case(arena, component->name));
  for (size_t i = 0; i < COUNT_OF(strings); i++)
    buffer_format(code, "  .%s = %s,\n", strings[i],
                  c_string(arena, source_optional_string(source, root, strings[i])));
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    if (source_flag(source, root, flags[i][0])) buffer_format(code, "  .%s = true,\n", flags[i][1]);
  buffer_format(code, "  .summary = FOR_MAKERS(%s),\n",
                c_string(arena, source_optional_string(source, root, "summary")));
  buffer_format(code,
                "  .works_with = %s,\n  .example_json = FOR_MAKERS(%s),\n  .start_order = %d,\n",
                c_strings(arena, source_strings(source, root, "worksWith")),
                c_json(arena, json_object_get(root, "example")),
                (int)json_integer_value(json_object_get(root, "startOrder")));
  if (component->phase)
    buffer_format(code, "  .phase = PHASE_%s,\n  .update_all = call_update_all,\n",
                  upper_case(arena, component->phase));
  array_each (hook, &component->hooks)
    buffer_format(code, "  .hooks.%1$s = %2$s(call_%1$s),\n", hook->name,
                  strcmp(hook->name, "lint") == 0 ? "FOR_MAKERS" : "");
  emit_fields(code, component, "properties", &component->properties);
  emit_fields(code, component, "live", &component->live);
  emit_fields(code, component, "outputs", &component->outputs);
  emit_fields(code, component, "state", &component->state);
  emit_fields(code, component, "cache", &component->cache);
  emit_actions(code, component);
  buffer_add_string(code, "};\n");
}

static void write_behaviour_header(const char *directory, const ComponentSpec *component) {
  Buffer code = {0};
  buffer_format(&code, "/* Only %s.c includes this. */\n#include \"generated/components.h\"\n\n",
                component->prefix);
  emit_thunks(&code, component);
  emit_type(&code, component);
  emit_file(directory, arena_format(component->source.arena, "%s.h", component->prefix), &code);
}

static void write_shared_header(const char *directory, const ComponentSpec *all, size_t count) {
  Buffer code = {0};
  buffer_add_string(
      &code,
      "#pragma once\n\n#include \"engine/game/component_api.h\"\n\nenum {\n  TYPE_UNKNOWN,\n");
  for (size_t i = 0; i < count; i++)
    buffer_format(&code, "  TYPE_%s,\n", upper_case(all[i].source.arena, all[i].name));
  buffer_add_string(&code, "};\n\n");
  json_t *emitted = json_object();
  for (size_t i = 0; i < count; i++) emit_declarations(&code, &all[i], emitted);
  emit_file(directory, "components.h", &code);
}

static void write_registry(const char *directory, const ComponentSpec *all, size_t count) {
  Buffer code = {0};
  buffer_add_string(&code, "#include \"components/registry.h\"\n"
                           "#include \"generated/components.h\"\n"
                           "#include \"generated/steps.h\"\n\n"
                           "static const ComponentType *const types[] = {\n  &unknown_type,\n");
  for (size_t i = 0; i < count; i++) buffer_format(&code, "  &%s_type,\n", all[i].prefix);
  buffer_add_string(&code,
                    "};\n\nconst Registry component_registry = {\n"
                    "  .types = types,\n  .type_count = COUNT_OF(types),\n  .steps = &step_table,\n"
                    "  .language = &lua_language,\n  .words = &type_words,\n};\n");
  emit_file(directory, "registry.c", &code);
}

static int compare_updates(const void *left, const void *right) {
  const ComponentSpec *a = left, *b = right;
  if (a->phase_index != b->phase_index) return a->phase_index - b->phase_index;
  return a->order != b->order ? a->order - b->order : strcmp(a->name, b->name);
}

int main(int argc, char **argv) {
  if (argc < 3 || argc - 2 > MOST_TYPES) {
    fprintf(stderr, "usage: components DIRECTORY SCHEMA... (at most %d)\n", MOST_TYPES);
    return EXIT_FAILURE;
  }
  Arena arena = {0};
  size_t count = (size_t)argc - 2;
  ComponentSpec *all = arena_new(&arena, ComponentSpec, count);
  for (size_t i = 0; i < count; i++) all[i] = component_spec_read(&arena, argv[i + 2]);
  qsort(all, count, sizeof *all, compare_updates);

  write_shared_header(argv[1], all, count);
  for (size_t i = 0; i < count; i++) write_behaviour_header(argv[1], &all[i]);
  write_registry(argv[1], all, count);
  return EXIT_SUCCESS;
}
