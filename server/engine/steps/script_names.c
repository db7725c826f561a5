/* The names that a script holds, found from the `names` of its steps' keys. */
#include <assert.h>
#include <strings.h>

#include "engine/steps/dialog_line.h"

static const Field TAG_FIELDS[] = {
    [TAG_SEND] = {.key = "text", .names = NAMES_MESSAGE, .declares = true},
    [TAG_SET] = {.key = "text", .names = NAMES_FLAG, .declares = true},
    [TAG_CLEAR] = {.key = "text", .names = NAMES_FLAG},
};
static const Field CONDITION_ENTITY = {.key = "condition", .names = NAMES_ENTITY};
static const Field CONDITION_MESSAGE = {.key = "condition", .names = NAMES_MESSAGE, .hears = true};

typedef struct {
  Texts *texts;
  StepNameVisit *visit;
  void *context;
  StepIndex step;
  bool has_changed;
} Walk;

static Text visit_name(Walk *walk, const Field *field, Text name) {
  const char *chars = text_chars(walk->texts, name);
  bool is_special = field->names == NAMES_SCRIPT ? script_is_null(walk->texts, name)
                                                 : strcasecmp(chars, PLAYER_ENTITY) == 0 ||
                                                       strcasecmp(chars, SELF_ENTITY) == 0;
  if (!name || is_special) return name;
  Text wanted = walk->visit(walk->context, walk->step, field, name);
  walk->has_changed |= wanted != name;
  return wanted;
}

static void visit_key(Walk *walk, json_t *object, const char *key, const Field *field, Text name) {
  Text wanted = visit_name(walk, field, name);
  if (wanted == name) return;
  const json_t *old = step_written(object, key);
  for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
    if (json_object_iter_value(at) != old) continue;
    json_object_iter_set_new(object, at, json_string(text_chars(walk->texts, wanted)));
    return;
  }
}

static void visit_line(Walk *walk, json_t *line, DialogLine parsed) {
  if (!parsed.tags) return;
  const char *old = json_string_value(line);
  Buffer new = {0};
  size_t copied = 0;
  each_interned (Tag, tag, walk->texts, parsed.tags) {
    buffer_add(&new, old + copied, tag->at - copied);
    buffer_add_string(&new,
                      text_chars(walk->texts, visit_name(walk, &TAG_FIELDS[tag->verb], tag->name)));
    copied = tag->at + tag->length;
  }
  buffer_add_string(&new, old + copied);
  json_string_set(line, buffer_string(&new));
  buffer_free(&new);
}

static void visit_choices(Walk *walk, json_t *list, Text choices) {
  size_t index = 0;
  each_interned (Choice, choice, walk->texts, choices) {
    json_t *item = json_array_get(list, index++);
    visit_line(walk, json_is_object(item) ? step_written(item, "text") : item, choice->speech);
  }
}

static void visit_member(Walk *walk, json_t *object, const StepKey *key, const void *member) {
  const Field *field = &key->field;
  if (field->names) visit_key(walk, object, field->key, field, *(const Text *)member);
  if (key->form == FORM_SPEECH)
    visit_line(walk, step_written(object, field->key), *(const DialogLine *)member);
  if (key->form == FORM_CHOICES)
    visit_choices(walk, step_written(object, field->key), *(const Text *)member);
  if (key->form != FORM_CONDITION) return;
  const StepCondition *asked = member;
  json_t *condition = step_written(object, field->key);
  visit_key(walk, condition, "message", &CONDITION_MESSAGE, asked->message);
  if (!step_written(condition, "scene"))
    visit_key(walk, condition, "entity", &CONDITION_ENTITY, asked->entity);
}

bool program_visit_names(Program *program, const StepTable *table, Texts *texts,
                         StepNameVisit *visit, void *context) {
  assert(program->steps.count == program->written.count);
  Walk walk = {.texts = texts, .visit = visit, .context = context};
  for (walk.step = 1; walk.step < program->steps.count; walk.step++) {
    Step *step = &program->steps.items[walk.step];
    const StepKey *key;
    for (size_t i = 0; (key = step_key(&table->types[step->type], i)); i++)
      visit_member(&walk, program->written.items[walk.step], key, step_member(step, key));
  }
  return walk.has_changed;
}
