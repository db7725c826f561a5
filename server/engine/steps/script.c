/* Finding scripts, their entities and their steps' keys, and printing where a step is. */
#include "engine/steps/script.h"

#include <assert.h>
#include <strings.h>

#include "base/spelling.h"

#define AFTER_KEYS(member) (offsetof(Step, member) - offsetof(Step, keys))

static const StepKey CHECK_KEYS[] = {
    {.field = {.key = "expected_bool",
               .kind = KIND_BOOLEAN,
               .offset = AFTER_KEYS(expected),
               .default_json = "true"}},
    {.field = {.key = "success_script",
               .kind = KIND_TEXT,
               .offset = AFTER_KEYS(success_script),
               .names = NAMES_SCRIPT}},
    {.field = {.key = "then", .offset = AFTER_KEYS(then)}, .form = FORM_STEPS},
    {.field = {.key = "else", .offset = AFTER_KEYS(otherwise)}, .form = FORM_STEPS},
};

const StepKey *step_key(const StepType *type, size_t index) {
  if (index < type->key_count) return &type->keys[index];
  index -= type->key_count;
  return type->is_check && index < COUNT_OF(CHECK_KEYS) ? &CHECK_KEYS[index] : NULL;
}

json_t *step_written(const json_t *object, const char *key) {
  const char *written;
  json_t *value;
  json_object_foreach ((json_t *)object, written, value) {
    if (spelling_same(written, key) && !json_is_null(value)) return value;
  }
  return NULL;
}

void step_print_place(Buffer *out, const StepTable *table, const char *script, const Step *steps,
                      StepIndex index) {
  assert(index > 0);
  const Step *path[MAX_STEP_NESTING + 1];
  size_t depth = 0;
  for (StepIndex at = index; at; at = steps[at].parent) {
    assert(depth < COUNT_OF(path));
    path[depth++] = &steps[at];
  }

  buffer_format(out, "script \"%.100s\", step ", script);
  while (depth--) {
    const Step *step = path[depth];
    if (step->list > 0)
      buffer_format(out, " > choice %d > ", step->list);
    else if (step->list)
      buffer_add_string(out, step->list == LIST_THEN ? " > then > " : " > else > ");
    buffer_format(out, "%u", step->number);
  }
  if (steps[index].type < table->count)
    buffer_format(out, " (%s)", table->types[steps[index].type].name);
}

bool script_is_null(const Texts *texts, Text name) {
  return !name || strcasecmp(text_chars(texts, name), NULL_SCRIPT) == 0;
}

typedef struct {
  const Texts *texts;
  Text name;
  const SceneScript *exact, *alike;
  Nearest *nearest; /* where the names are wanted for an error */
} Search;

static void search_list(Search *search, const SceneScript *scripts, size_t count) {
  for (size_t i = 0; i < count && !search->exact; i++) {
    const SceneScript *script = &scripts[i];
    if (search->nearest)
      nearest_offer(search->nearest, text_chars(search->texts, script->name));
    else if (script->name == search->name)
      search->exact = script;
    else if (!search->alike && text_same(search->texts, script->name, search->name))
      search->alike = script;
  }
}

static void search_all(Search *search, const World *world, const Content *content) {
  search_list(search, world->scripts.items, world->scripts.count);
  for (size_t i = 0; content && i < content->assets.count; i++) {
    const Asset *asset = content->assets.items[i];
    search_list(search, asset->scripts.items, asset->scripts.count);
  }
}

const SceneScript *script_find(const World *world, const Content *content, Text name,
                               Error *error) {
  Search search = {.texts = world->texts, .name = name};
  search_all(&search, world, content);
  if (search.exact || search.alike || !error) return search.exact ? search.exact : search.alike;

  search.nearest = &(Nearest){.wanted = world_chars(world, name)};
  search_all(&search, world, content);
  error_fill(error, ERROR_NOT_FOUND, "There is no script \"%.100s\" in the scene or in Scripts/.",
             world_chars(world, name));
  nearest_explain(search.nearest, error);
  for (size_t i = 0; content && i < content->assets.count; i++) {
    const Asset *asset = content->assets.items[i];
    if (asset->kind != ASSET_STEPS || !asset->problem) continue;
    error_append(error, " It may be in a file that is broken: %s", asset->problem->message);
    break;
  }
  return NULL;
}

Entity script_find_entity(const World *world, Entity from, Text name, const char *needs) {
  Entity nearest = lookup_nearest(world, from, name);
  if (!nearest.slot) return lookup_entity(world, world_chars(world, name), NULL);
  const ComponentType *type = needs ? registry_find(world->engine->registry, needs, NULL) : NULL;
  if (!type || entity_has(world, nearest, type->index)) return nearest;

  /* A doorway and the picture of its door often share a name. */
  for (const Component *component = component_next_of_type(world, type->index, NULL); component;
       component = component_next_of_type(world, type->index, component))
    if (lookup_fits(world, component->entity, world_chars(world, name))) return component->entity;
  return nearest;
}
