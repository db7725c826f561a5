/* component_list and component_describe, and components and steps as resources. */
#include <strings.h>

#include "base/spelling.h"
#include "engine/reflect/field.h"
#include "engine/steps/script.h"
#include "host/brief.h"
#include "host/loan.h"
#include "project/names.h"
#include "tools/handlers.h"
#include "tools/learn/resource_methods.h"
#include "tools/report.h"

enum { MOST_CHOICES = 100, CHOICES_SIZE = 1200, LONGEST_CHOICE = 200, OWN_ACTIONS_SIZE = 12000 };

/* component_list */

static bool mentions(const ComponentType *type, const char *word) {
  if (strcasestr(type->name, word) || strcasestr(type->summary, word) ||
      strcasestr(type->module, word))
    return true;
  array_each (property, &type->properties)
    if (strcasestr(property->key, word)) return true;
  array_each (action, &type->actions)
    if (strcasestr(action->name, word)) return true;
  return false;
}

static size_t words_mentioned(Call *call, const ComponentType *type) {
  const char *query = call_string(call, "query");
  size_t count = 0;
  for (const char *at = query; at && *(at += strspn(at, " ,")); at += strcspn(at, " ,"))
    count += mentions(type, arena_copy(&call->arena, at, strcspn(at, " ,")));
  return count;
}

/* Keeps the types that mention the most of the query's words, so one stray word hides nothing. */
static size_t keep_best_fits(Call *call, const ComponentType **types, size_t count) {
  const char *query = call_string(call, "query");
  size_t kept = 0, most = query && query[strspn(query, " ,")] ? 1 : 0;
  for (size_t i = 0; i < count; i++) {
    size_t words = words_mentioned(call, types[i]);
    if (words > most) {
      most = words;
      kept = 0;
    }
    if (words == most) types[kept++] = types[i];
  }
  return kept;
}

static int compare_types(const void *a, const void *b) {
  const ComponentType *left = *(const ComponentType *const *)a,
                      *right = *(const ComponentType *const *)b;
  int order = strcmp(left->module, right->module);
  return order ? order : strcmp(left->name, right->name);
}

/* By module and name. */
static size_t public_types(const Registry *registry, const ComponentType *types[MAX_TYPES]) {
  size_t count = 0;
  for (size_t i = 0; i < registry->type_count; i++)
    if (type_is_public(registry->types[i])) types[count++] = registry->types[i];
  qsort(types, count, sizeof(const ComponentType *), compare_types);
  return count;
}

static bool keep_module(Call *call, const ComponentType **types, size_t *count) {
  const char *module = call_string(call, "module");
  if (!module) return true;
  Nearest modules = {.wanted = module};
  size_t kept = 0;
  for (size_t i = 0; i < *count; i++) {
    nearest_offer(&modules, types[i]->module);
    if (spelling_same(module, types[i]->module)) types[kept++] = types[i];
  }
  *count = kept;
  if (kept) return true;
  error_fill(&call->error, ERROR_NOT_FOUND, "There is no module \"%.100s\".", module);
  return nearest_explain(&modules, &call->error);
}

bool tool_component_list(Call *call) {
  const ComponentType *types[MAX_TYPES];
  size_t count = public_types(call->workspace->registry, types);
  Page page;
  if (!keep_module(call, types, &count) || !page_begin(&page, call, "components")) return false;
  count = keep_best_fits(call, types, count);
  bool has_summaries = !call->is_brief || call_json(call, "query") || call_json(call, "module");
  for (size_t i = 0; i < count; i++) {
    if (!page_next(&page)) continue;
    write_object(&call->reply, NULL);
    write_string(&call->reply, "type", types[i]->name);
    write_string(&call->reply, "module", types[i]->module);
    if (has_summaries) write_string(&call->reply, "summary", types[i]->summary);
    write_object_end(&call->reply);
  }
  page_end(&page);
  if (!has_summaries) brief_write_more(call, "`query`, `module` or brief: false adds summaries");
  return true;
}

/* component_describe */

static void write_if(JsonWriter *reply, const char *key, const char *string) {
  if (string) write_string(reply, key, string);
}

static void write_strings(JsonWriter *reply, const char *key, const char *const *strings) {
  write_array(reply, key);
  for (; strings && *strings; strings++) write_string(reply, NULL, *strings);
  write_array_end(reply);
}

static void write_json_text(JsonWriter *reply, const char *key, const char *json) {
  if (json) write_raw(reply, key, json, strlen(json));
}

typedef struct {
  JsonWriter *reply;
  Texts *texts;
  Map seen;
  size_t end;
  bool has_more;
} Choices;

static bool add_choice(void *context, const char *name) {
  Choices *choices = context;
  Text text = text_of(choices->texts, name);
  if (map_get(&choices->seen, text) || strlen(name) > LONGEST_CHOICE) return true;
  choices->has_more =
      choices->seen.count == MOST_CHOICES || choices->reply->out->length > choices->end;
  if (choices->has_more) return false;
  map_set(&choices->seen, text, 1);
  write_string(choices->reply, NULL, name);
  return true;
}

static void write_choices(Call *call, NameScope *scope, const Field *property) {
  Choices choices = {&call->reply,
                     scope->world ? scope->world->texts : scope->project->engine->texts,
                     .end = call->text.length + CHOICES_SIZE};
  write_array(&call->reply, "choices");
  names_each(scope, property, add_choice, &choices);
  write_array_end(&call->reply);
  if (choices.has_more) write_boolean(&call->reply, "moreChoices", true);
  map_free(&choices.seen);
}

/* The members that a property and an action's value have in common. */
static void write_value_rules(Call *call, NameScope *scope, const Field *field) {
  JsonWriter *reply = &call->reply;
  write_if(reply, "description", field->description);
  if (field->has_min) write_number(reply, "min", field->min);
  if (field->has_max) write_number(reply, "max", field->max);
  if (field->values) write_strings(reply, "values", field->values);
  if (field->kind == KIND_NAMES) write_boolean(reply, "list", true);
  write_if(reply, "names", name_kind_name(field->names));
  if (field->names) write_choices(call, scope, field);
}

static void write_default(JsonWriter *reply, const char *key, const World *blank,
                          const ComponentType *type, const Field *property) {
  const Field *leader =
      property->follows ? fields_find(type->properties, property->follows) : property;
  value_write(reply, key, blank,
              field_shown(property, engine_default(blank->engine, type, leader)));
}

/* `needs` is always one type, and any others that would do follow in `orNeeds`. */
static void write_needs(JsonWriter *reply, const char *needs) {
  char *first = memory_copy_string(needs), *others = strstr(first, " or ");
  if (others) *others = '\0';
  write_string(reply, "needs", first);
  if (others) write_string(reply, "orNeeds", others + strlen(" or "));
  free(first);
}

static void write_property(Call *call, NameScope *scope, const World *blank,
                           const ComponentType *type, const Field *property) {
  JsonWriter *reply = &call->reply;
  write_object(reply, NULL);
  write_string(reply, "key", property->key);
  write_string(reply, "kind", kind_name(property->kind));
  write_default(reply, "default", blank, type, property);
  write_value_rules(call, scope, property);
  write_if(reply, "group", property->group);
  if (property->formerly) write_strings(reply, "formerly", property->formerly);
  write_if(reply, "follows", property->follows);
  if (property->declares) write_boolean(reply, "declares", true);
  write_if(reply, "of", property->of);
  if (property->needs) write_needs(reply, property->needs);
  write_if(reply, "editor", property->editor);
  if (property->holes) write_strings(reply, "holes", property->holes);
  write_json_text(reply, "applies", property->applies_json);
  write_object_end(reply);
}

static void write_action(Call *call, NameScope *scope, const Action *action) {
  JsonWriter *reply = &call->reply;
  write_object(reply, NULL);
  write_string(reply, "name", action->name);
  write_string(reply, "description", action->description);
  if (action->takes.kind) {
    write_object(reply, "takes");
    write_string(reply, "key", action->takes.key);
    write_string(reply, "kind", kind_name(action->takes.kind));
    write_json_text(reply, "default", action->takes.default_json);
    write_value_rules(call, scope, &action->takes);
    write_object_end(reply);
  }
  write_object_end(reply);
}

typedef struct {
  Call *call;
  NameScope *scope;
  size_t end;
  bool is_brief;
} ActionList;

static bool add_action(void *context, const Action *action) {
  const ActionList *list = context;
  if (list->call->text.length > list->end) return false;
  if (list->is_brief)
    write_string(&list->call->reply, NULL, action->name);
  else
    write_action(list->call, list->scope, action);
  return true;
}

/* A component that runs a Lua script has the actions of the project's scripts. */
static void write_actions(Call *call, NameScope *scope, const ComponentType *type, bool is_brief) {
  ActionList list = {call, scope, SIZE_MAX, is_brief};
  write_array(&call->reply, "actions");
  array_each (action, &type->actions) add_action(&list, action);
  list.end = call->text.length + OWN_ACTIONS_SIZE;
  bool is_whole = !type->hooks.own_actions || names_each_lua_action(scope, add_action, &list);
  write_array_end(&call->reply);
  if (!is_whole) write_boolean(&call->reply, "moreActions", true);
}

static void write_readables(JsonWriter *reply, const char *key, const char *label, Fields fields) {
  write_array(reply, key);
  array_each (field, &fields) {
    write_object(reply, NULL);
    write_string(reply, label, field->key);
    write_string(reply, "kind", kind_name(field->kind));
    write_string(reply, "description", field->description);
    write_if(reply, "outOf", field->out_of);
    write_if(reply, "by", name_kind_name(field->by));
    write_object_end(reply);
  }
  write_array_end(reply);
}

static void write_example(JsonWriter *reply, const ComponentType *type) {
  json_t *values = json_parse_written(type->example_json ? type->example_json : "{}"), *value;
  const char *key;
  write_object(reply, "example");
  write_string(reply, "type", type->name);
  json_object_foreach (values, key, value) write_json(reply, key, value);
  write_object_end(reply);
  json_decref(values);
}

static void write_keys(JsonWriter *reply, const char *key, Fields fields) {
  write_array(reply, key);
  array_each (field, &fields) write_string(reply, NULL, field->key);
  write_array_end(reply);
}

static void write_in_brief(Call *call, NameScope *scope, const World *blank,
                           const ComponentType *type) {
  JsonWriter *reply = &call->reply;
  write_object(reply, "defaults");
  array_each (property, &type->properties)
    write_default(reply, property->key, blank, type, property);
  write_object_end(reply);
  write_object(reply, "values");
  array_each (property, &type->properties)
    if (property->values) write_strings(reply, property->key, property->values);
  write_object_end(reply);
  write_actions(call, scope, type, true);
  write_keys(reply, "outputs", type->outputs);
  write_keys(reply, "live", type->live);
}

static void write_in_full(Call *call, NameScope *scope, const World *blank,
                          const ComponentType *type) {
  JsonWriter *reply = &call->reply;
  write_array(reply, "properties");
  array_each (property, &type->properties) write_property(call, scope, blank, type, property);
  write_array_end(reply);
  write_actions(call, scope, type, false);
  write_readables(reply, "outputs", "name", type->outputs);
  write_readables(reply, "live", "key", type->live);
}

static bool describe(Call *call, const char *name, const Target *target, bool is_brief) {
  JsonWriter *reply = &call->reply;
  Project *project = call_project(call);
  name = arena_copy(&call->arena, name, strcspn(name, "#"));
  const ComponentType *type = registry_find(project->engine->registry, name, &call->error);
  if (!type) return false;
  write_string(reply, "type", type->name);
  write_string(reply, "summary", type->summary);
  write_string(reply, "module", type->module);
  write_strings(reply, "worksWith", type->works_with);
  if (type->repeats) write_boolean(reply, "repeats", true);
  World *blank = world_create(project->engine);
  NameScope scope = {project, target->world, .assets = target->run ? target->prefabs : NULL};
  if (is_brief)
    write_in_brief(call, &scope, blank, type);
  else
    write_in_full(call, &scope, blank, type);
  world_destroy(blank);
  write_example(reply, type);
  if (is_brief) brief_write_more(call, "brief: false says what each means");
  return true;
}

bool tool_component_describe(Call *call) {
  Target target;
  if (!call_optional_target(call, &target)) return false;
  if (target.world) call_write_target(call, &target);
  return describe(call, call_string(call, "component"), &target, call->is_brief);
}

static void list_components(Call *call, ResourceList *list) {
  const ComponentType *types[MAX_TYPES];
  size_t count = public_types(call->workspace->registry, types);
  for (size_t i = 0; i < count; i++) resources_add(list, types[i]->name, types[i]->summary);
}

static bool read_component(Call *call, const char *name) {
  return describe(call, name, &(Target){0}, false);
}

const ResourceFamily component_resources = {
    .prefix = "diorama://components/",
    .description = "A component's properties, actions, outputs and live fields",
    .media_type = "application/json",
    .list = list_components,
    .read = read_component,
};

/* diorama://steps/all */

static void write_step_key(Call *call, NameScope *scope, const StepKey *key) {
  static const char *const forms[] = {
      [FORM_DURATION] = "duration",   [FORM_COMPARISON] = "comparison",
      [FORM_CONDITION] = "condition", [FORM_SPEECH] = "speech",
      [FORM_CHOICES] = "choices",     [FORM_STEPS] = "steps"};
  JsonWriter *reply = &call->reply;
  write_object(reply, NULL);
  write_string(reply, "key", key->field.key);
  write_string(reply, "kind", key->form ? forms[key->form] : kind_name(key->field.kind));
  if (key->is_required) write_boolean(reply, "required", true);
  write_json_text(reply, "default", key->field.default_json);
  write_value_rules(call, scope, &key->field);
  write_object_end(reply);
}

static bool read_steps(Call *call, const char *name) {
  if (strcmp(name, "all") != 0)
    return call_fail(call, ERROR_NOT_FOUND, "The steps are one resource, diorama://steps/all.");
  const StepTable *steps = call->workspace->registry->steps;
  NameScope scope = {.project = call_project(call)};
  write_array(&call->reply, "steps");
  for (const StepType *type = steps->types; type < steps->types + steps->count; type++) {
    write_object(&call->reply, NULL);
    write_string(&call->reply, "action", type->name);
    write_array(&call->reply, "keys");
    for (size_t i = 0; step_key(type, i); i++) write_step_key(call, &scope, step_key(type, i));
    write_array_end(&call->reply);
    write_object_end(&call->reply);
  }
  write_array_end(&call->reply);
  return true;
}

const ResourceFamily step_resources = {
    .prefix = "diorama://steps/",
    .description = "As \"all\", each kind of step of a script, with its keys",
    .media_type = "application/json",
    .read = read_steps,
};
