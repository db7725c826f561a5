/* From a script's JSON to a flat array of steps, each of which knows the one that follows it. */
#include <assert.h>

#include "base/number.h"
#include "base/spelling.h"
#include "engine/reflect/field.h"
#include "engine/reflect/field_storage.h"
#include "engine/reflect/json_keys.h"
#include "engine/reflect/json_text.h"
#include "engine/steps/dialog_line.h"

/* Long enough for any wait that a game means, and short enough to count in frames. */
enum { MAX_SECONDS = 1000000 };

typedef struct {
  Program *program;
  const StepTable *table;
  Texts *texts;
  Error *error;
  StepIndex at; /* the step that an error is about */
  int depth;
} Compiler;

static bool compile_list(Compiler *compiler, const json_t *list, StepIndex parent, int32_t which,
                         StepIndex *first);

/* `known` ends with NULL. */
static bool allow_keys(const json_t *object, const char *const *known, Error *error) {
  const char *key;
  json_t *value;
  json_object_foreach ((json_t *)object, key, value) {
    const char *const *match = known;
    while (*match && !spelling_same(*match, key)) match++;
    if (*match && (json_is_null(value) || step_written(object, key) == value)) continue;
    if (*match) return error_set(error, ERROR_INVALID_ARGUMENT, "\"%s\" is there twice.", *match);

    Nearest nearest = {.wanted = key};
    for (match = known; *match; match++) nearest_offer(&nearest, *match);
    error_fill(error, ERROR_INVALID_ARGUMENT, "it has no key \"%.100s\".", key);
    return nearest_explain(&nearest, error);
  }
  return true;
}

static bool read_text(Compiler *compiler, const json_t *json, Text *text) {
  Value value = NO_VALUE;
  if (json &&
      !field_parse(compiler->texts, &(Field){.kind = KIND_TEXT}, json, &value, compiler->error))
    return false;
  *text = json ? value.text : 0;
  return true;
}

static bool read_duration(const json_t *json, double *seconds, Error *error) {
  double amount = json_number_value(json), per_second = 1000;
  bool is_read = json_is_number(json);
  if (json_is_string(json)) {
    const char *text = json_string_value(json);
    size_t length = strspn(text, " +-.0123456789");
    const char *unit = text + length;
    if (spelling_same(unit, "s")) per_second = 1;
    is_read = number_parse(text, length, &amount) &&
              (!*unit || spelling_same(unit, "s") || spelling_same(unit, "ms"));
  }
  *seconds = amount / per_second;
  if (!is_read)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "give milliseconds, or text with a unit, as \"0.4s\" or \"400ms\".");
  if (*seconds < 0 || *seconds > MAX_SECONDS)
    return error_set(error, ERROR_INVALID_ARGUMENT, "it must be above 0, and at most %d seconds.",
                     MAX_SECONDS);
  return true;
}

static bool read_comparison(Compiler *compiler, const json_t *json, Comparison *comparison) {
  Text name;
  return read_text(compiler, json, &name) &&
         comparison_parse(text_chars(compiler->texts, name), comparison, compiler->error);
}

/* Member by member, so that padding stays zero and equal programs are interned once. */
static void store_any(Value *to, Value value) {
  to->kind = value.kind;
  if (value.kind == VALUE_BOOLEAN)
    to->boolean = value.boolean;
  else if (value.kind == VALUE_NUMBER)
    to->number = value.number;
  else if (value.kind != VALUE_NONE)
    to->text = value.text;
}

/* Only its shape can be checked here. What it names is found as it runs, and by scene_check. */
static bool read_condition(Compiler *compiler, const json_t *json, StepCondition *condition) {
  static const char *const KEYS[] = {"entity", "field",   "scene", "op",
                                     "value",  "message", "lua",   NULL};
  if (!step_written(json, "field") && !step_written(json, "message") && !step_written(json, "lua"))
    return error_set(compiler->error, ERROR_INVALID_ARGUMENT,
                     "give an object with a `field`, as {\"entity\": \"Hero\", \"field\": "
                     "\"Health.current\", \"op\": \"<\", \"value\": 2}, or with a `message`.");
  const json_t *op = step_written(json, "op");
  if (!allow_keys(json, KEYS, compiler->error) || !keys_check_constant(json, compiler->error) ||
      (op && !read_comparison(compiler, op, &condition->comparison)) ||
      !read_text(compiler, step_written(json, "entity"), &condition->entity) ||
      !read_text(compiler, step_written(json, "message"), &condition->message))
    return false;

  const char *field = json_string_value(step_written(json, "field"));
  condition->asks_if_exists = field && spelling_same(field, "exists");
  const json_t *wanted = json_object_get(json, "value");
  store_any(&condition->value,
            wanted ? value_from_json(compiler->texts, wanted) : value_boolean(true));

  Buffer rest = {0};
  JsonWriter writer = {.out = &rest};
  write_object(&writer, NULL);
  for (const char *const *key = KEYS + 1; *key; key++) {
    const json_t *value = step_written(json, *key);
    if (value || json_object_get(json, *key)) write_json(&writer, *key, value);
  }
  write_object_end(&writer);
  condition->rest = text_intern(compiler->texts, rest.bytes, rest.length);
  buffer_free(&rest);
  return true;
}

static bool read_line(Compiler *compiler, const json_t *json, DialogLine *speech) {
  Text line;
  if (!read_text(compiler, json, &line)) return false;
  *speech = json_is_string(json) ? dialog_line_parse(compiler->texts, json_string_value(json))
                                 : (DialogLine){.shown = line};
  return true;
}

static bool read_choice(Compiler *compiler, const json_t *json, int32_t number, Choice *choice) {
  static const char *const KEYS[] = {"text", "then", NULL};
  const json_t *text = json_is_object(json) ? step_written(json, "text") : json;
  if (!allow_keys(json, KEYS, compiler->error) || !read_line(compiler, text, &choice->speech))
    return error_within(compiler->error, "choice %d: ", number);
  if (!choice->speech.shown)
    return error_set(compiler->error, ERROR_INVALID_ARGUMENT, "choice %d needs a `text` to show.",
                     number);
  return compile_list(compiler, step_written(json, "then"), compiler->at, number, &choice->then);
}

static bool read_choices(Compiler *compiler, const json_t *json, Text *bytes) {
  if (!json_is_array(json))
    return error_set(compiler->error, ERROR_INVALID_ARGUMENT,
                     "give a list, as [{\"text\": \"Yes\", \"then\": [steps]}].");
  size_t count = json_array_size(json);
  Choice *choices = memory_zeroed(count + 1, sizeof(Choice));
  bool is_read = true;
  for (size_t i = 0; i < count && is_read; i++)
    is_read = read_choice(compiler, json_array_get(json, i), (int32_t)i + 1, &choices[i]);
  if (is_read) *bytes = text_intern_bytes(compiler->texts, choices, count * sizeof(Choice));
  free(choices);
  return is_read;
}

static bool read_field(Compiler *compiler, const StepKey *key, const json_t *json, Step *step) {
  if (key->field.kind == KIND_ANY) {
    store_any(step_member(step, key), value_from_json(compiler->texts, json));
    return true;
  }
  Value value;
  if (!field_parse(compiler->texts, &key->field, json, &value, compiler->error)) return false;
  if (key->is_required && value.kind == VALUE_TEXT && !value.text &&
      key->field.names != NAMES_SCRIPT)
    return error_set(compiler->error, ERROR_INVALID_ARGUMENT, "it can't be empty.");
  storage_store(compiler->texts, NULL, &key->field, step->keys, value);
  return true;
}

static bool read_key(Compiler *compiler, const StepKey *key, const json_t *json, Step *step) {
  void *member = step_member(step, key);
  switch (key->form) {
  case FORM_FIELD: return read_field(compiler, key, json, step);
  case FORM_DURATION: return read_duration(json, member, compiler->error);
  case FORM_COMPARISON: return read_comparison(compiler, json, member);
  case FORM_CONDITION: return read_condition(compiler, json, member);
  case FORM_SPEECH: return read_line(compiler, json, member);
  case FORM_CHOICES: return read_choices(compiler, json, member);
  case FORM_STEPS:
    return compile_list(compiler, json, compiler->at, member == &step->then ? LIST_THEN : LIST_ELSE,
                        member);
  }
  return false;
}

static bool compile_key(Compiler *compiler, const StepKey *key, const json_t *object, Step *step) {
  const json_t *written = step_written(object, key->field.key);
  if (!written && key->is_required)
    return error_set(compiler->error, ERROR_INVALID_ARGUMENT, "it needs `%s`. %s", key->field.key,
                     key->field.description);
  if (!written && !key->field.default_json) return true;

  StepIndex index = compiler->at;
  json_t *fallback = written ? NULL : json_loads(key->field.default_json, JSON_DECODE_ANY, NULL);
  bool is_read = read_key(compiler, key, written ? written : fallback, step);
  json_decref(fallback);
  if (!is_read && compiler->at == index) error_prepend(compiler->error, "`%s`: ", key->field.key);
  return is_read;
}

static const StepType *find_type(Compiler *compiler, const json_t *object) {
  const char *action = json_string_value(step_written(object, "action"));
  if (!action) {
    error_fill(compiler->error, ERROR_INVALID_ARGUMENT,
               "a step is an object with an `action`, as {\"action\": \"LOAD_MAP\", \"map\": "
               "\"Cave\"}. The help topic \"steps\" lists them.");
    return NULL;
  }
  const StepTable *table = compiler->table;
  for (size_t i = 0; i < table->count; i++)
    if (spelling_same(table->types[i].name, action)) return &table->types[i];

  Nearest nearest = {.wanted = action};
  for (size_t i = 0; i < table->count; i++) nearest_offer(&nearest, table->types[i].name);
  error_fill(compiler->error, ERROR_INVALID_ARGUMENT, "there is no step \"%.100s\".", action);
  nearest_explain(&nearest, compiler->error);
  return NULL;
}

static bool compile_step(Compiler *compiler, StepIndex index) {
  assert(index > 0 && index < compiler->program->steps.count);
  Program *program = compiler->program;
  const json_t *object = program->written.items[index];
  compiler->at = index;
  const StepType *type = find_type(compiler, object);
  if (!type) return false;
  program->steps.items[index].type = (uint32_t)(type - compiler->table->types);

  const char *known[MAX_PROPERTIES + 2] = {"action"};
  for (size_t i = 0; step_key(type, i); i++) known[i + 1] = step_key(type, i)->field.key;
  if (!allow_keys(object, known, compiler->error)) return false;

  Step step; /* a copy, because the lists inside it make the array grow */
  memcpy(&step, &program->steps.items[index], sizeof(step));
  for (size_t i = 0; step_key(type, i); i++)
    if (!compile_key(compiler, step_key(type, i), object, &step)) return false;
  if (step.success_script && step.then != step.next)
    return error_set(compiler->error, ERROR_INVALID_ARGUMENT,
                     "give `success_script` or `then`, not both. `then` may end with RUN_SCRIPT.");
  memcpy(&program->steps.items[index], &step, sizeof(step));
  return true;
}

static Step *add_step(Program *program, json_t *written) {
  array_push(&program->written, written);
  array_reserve(&program->steps, program->steps.count + 1);
  return memset(&program->steps.items[program->steps.count++], 0, sizeof(Step));
}

/* The last step of a list leads to whatever follows the step that holds the list. */
static bool compile_list(Compiler *compiler, const json_t *list, StepIndex parent, int32_t which,
                         StepIndex *first) {
  Program *program = compiler->program;
  if (list && !json_is_array(list))
    return error_set(compiler->error, ERROR_INVALID_ARGUMENT,
                     "give a list of steps, as [{\"action\": \"RUN_SCRIPT\", \"script\": \"x\"}].");
  size_t count = json_array_size(list);
  if (count && compiler->depth == MAX_STEP_NESTING)
    return error_set(compiler->error, ERROR_LIMIT,
                     "steps nest at most %d deep. Move some to a script of their own.",
                     MAX_STEP_NESTING);

  StepIndex start = (StepIndex)program->steps.count, after = program->steps.items[parent].next;
  *first = count ? start : after;
  for (uint32_t i = 0; i < count; i++) {
    Step *step = add_step(program, json_array_get(list, i));
    step->type = UINT32_MAX;
    step->next = step->then = step->otherwise = i + 1 < count ? start + i + 1 : after;
    step->parent = parent;
    step->number = i + 1;
    step->list = which;
  }
  compiler->depth++;
  for (uint32_t i = 0; i < count; i++)
    if (!compile_step(compiler, start + i)) return false;
  compiler->depth--;
  compiler->at = parent;
  return true;
}

bool program_compile(Program *program, const StepTable *table, Texts *texts, const char *name,
                     const char *steps, Error *error) {
  assert(!program->json && !program->steps.count);
  program->json = json_parse_written(steps);
  if (!program->json)
    return error_set(error, ERROR_INVALID_ARGUMENT, "The script \"%.100s\" is not JSON.", name);

  Compiler compiler = {.program = program, .table = table, .texts = texts, .error = error};
  StepIndex first;
  add_step(program, NULL);
  if (compile_list(&compiler, program->json, 0, 0, &first)) {
    program->steps.items[0].next = first;
    return true;
  }
  if (!compiler.at) return error_within(error, "In script \"%.100s\": ", name);
  Buffer place = {0};
  step_print_place(&place, table, name, program->steps.items, compiler.at);
  error_prepend(error, "In %s: ", buffer_string(&place));
  buffer_free(&place);
  return false;
}

void program_free(Program *program) {
  json_decref(program->json);
  program->json = NULL;
  array_free(&program->steps);
  array_free(&program->written);
}

bool script_check(const Engine *engine, const char *name, const char *steps, Error *error) {
  Texts *texts = texts_create(engine->texts); /* so that a refused script leaves nothing behind */
  Program program = {0};
  bool is_valid = program_compile(&program, engine->registry->steps, texts, name, steps, error);
  program_free(&program);
  texts_destroy(texts);
  return is_valid;
}
