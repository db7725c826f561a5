/* steps DIRECTORY SCHEMA...
 *
 * Writes steps.h (a struct for each step, and the function that components/steps must define) and
 * steps.c (the table that scripts are compiled against). */
#include <stdio.h>

#include "schema/gen/emit.h"
#include "schema/gen/fields.h"

/* The kinds that only steps have. */
typedef struct {
  const char *word, *form, *kind, *c_type;
  int alignment;
} Form;

static const Form forms[] = {
    {"any", "FORM_FIELD", "KIND_ANY", "Value", 8},
    {"duration", "FORM_DURATION", "KIND_NUMBER", "double", 8},
    {"comparison", "FORM_COMPARISON", "KIND_NONE", "Comparison", 4},
    {"condition", "FORM_CONDITION", "KIND_NONE", "StepCondition", 8},
    {"speech", "FORM_SPEECH", "KIND_NONE", "DialogLine", 4},
    {"choices", "FORM_CHOICES", "KIND_NONE", "Text", 4},
};

typedef struct {
  Buffer constants, header, thunks, table;
  json_t *actions; /* a set, of those that have been read */
} Output;

static const Form *form_of(const Source *source, const json_t *key) {
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    if (strcmp(forms[i].word, source_string(source, key, "kind")) == 0) return &forms[i];
  return NULL;
}

static FieldSpec read_key(const Source *source, const json_t *json, const char *owner) {
  const Form *form = form_of(source, json);
  if (!form) return field_read(source, json, owner, ROLE_PROPERTY);
  source_allow_keys(source, json, "key kind description default");
  source_string(source, json, "description");
  const char *key = source_string(source, json, "key");
  return (FieldSpec){.json = json,
                     .key = key,
                     .kind = form->kind,
                     .c_type = form->c_type,
                     .alignment = form->alignment,
                     .member = snake_case(source->arena, key)};
}

static FieldSpecs write_keys(Output *out, const Source *source, const json_t *keys,
                             const char *owner) {
  FieldSpecs fields = {0};
  for (size_t i = 0; i < json_array_size(keys); i++) {
    json_t *json = json_array_get(keys, i);
    bool required = source_flag(source, json, "required");
    json_object_del(json, "required");
    FieldSpec field = read_key(source, json, owner);
    if (fields_named(&fields, field.key))
      source_fail(source, json, "key", "\"%s\" is declared twice", field.key);
    array_push(&fields, field);

    const Form *form = form_of(source, json);
    buffer_format(&out->table,
                  "    {.form = %s, .is_required = %s, .field = ", form ? form->form : "FORM_FIELD",
                  required ? "true" : "false");
    field_emit(&out->table, source, owner, &field);
    buffer_add_string(&out->table, "},\n");
  }
  return fields;
}

static void write_step(Output *out, const Source *source, const json_t *step) {
  Arena *arena = source->arena;
  source_allow_keys(source, step, "action check summary keys");
  const char *action = source_string(source, step, "action");
  if (json_object_get(out->actions, action))
    source_fail(source, step, "action", "\"%s\" is declared twice", action);
  json_object_set_new(out->actions, action, json_true());
  const json_t *keys = source_array(source, step, "keys");
  if (!json_array_size(keys)) source_fail(source, step, "keys", "a step needs a key");

  bool is_check = source_flag(source, step, "check");
  const char *name = snake_case(arena, action);
  const char *owner = arena_format(arena, "%sStep", camel_case(arena, name));
  buffer_format(&out->constants, "  STEP_%s,\n", action);
  source_string(source, step, "summary");
  buffer_format(&out->table,
                "  {.name = \"%s\", .is_check = %s, .run = call_%s, .key_count = %zu, "
                ".keys = (const StepKey[]){\n",
                action, is_check ? "true" : "false", name, json_array_size(keys));
  FieldSpecs fields = write_keys(out, source, keys, owner);
  buffer_add_string(&out->table, "  }},\n");

  fields_emit_struct(&out->header, arena, owner, "", &fields);
  buffer_format(&out->header, "%s step_%s(Runner *, const %s *);\n\n", is_check ? "bool" : "void",
                name, owner);
  buffer_format(&out->thunks,
                "_Static_assert(sizeof(%1$s) <= STEP_KEYS_SIZE, \"%1$s is too large\");\n"
                "static bool call_%2$s(Runner *runner, const void *keys) {\n"
                "  return step_%2$s(runner, keys)%3$s;\n}\n\n",
                owner, name, is_check ? "" : ", true");
  array_free(&fields);
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: steps DIRECTORY SCHEMA...\n");
    return EXIT_FAILURE;
  }
  Arena arena = {0};
  Output out = {.actions = json_object()};
  buffer_add_string(&out.header, "#pragma once\n\n#include \"engine/steps/script.h\"\n\n"
                                 "extern const StepTable step_table;\n\n");
  buffer_add_string(&out.thunks, "#include \"generated/steps.h\"\n\n");
  for (int i = 2; i < argc; i++) {
    Source source = source_load(&arena, argv[i]);
    source_allow_keys(&source, source.root, "title steps");
    source_string(&source, source.root, "title");
    const json_t *steps = source_array(&source, source.root, "steps");
    for (size_t j = 0; j < json_array_size(steps); j++)
      write_step(&out, &source, json_array_get(steps, j));
  }
  buffer_format(&out.thunks,
                "static const StepType types[] = {\n%s};\n\n"
                "const StepTable step_table = {types, COUNT_OF(types)};\n",
                buffer_string(&out.table));
  buffer_format(&out.header, "/* A Step's `type`. */\nenum {\n%s};\n",
                buffer_string(&out.constants));
  emit_file(argv[1], "steps.h", &out.header);
  emit_file(argv[1], "steps.c", &out.thunks);
  return EXIT_SUCCESS;
}
